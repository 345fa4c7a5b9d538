CREATE TABLE digits AS SELECT * FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) v (n);
CREATE TABLE numbers AS SELECT CAST(a.n * 1000 + b.n * 100 + c.n * 10 + d.n AS INT) AS n FROM digits a, digits b, digits c, digits d ORDER BY 1;
CREATE TABLE sales (id INT NOT NULL, day DATE, shop INT, product INT, buyer VARCHAR, amount INT);
INSERT INTO sales SELECT n, DATE '2025-01-01' + n % 90, n % 20, n % 200, 'u' || CAST(n % 37 AS VARCHAR), n % 100 FROM numbers;
CREATE TABLE shops AS SELECT n AS id, 'c' || CAST(n % 10 AS VARCHAR) AS city, 'r' || CAST(n % 2 AS VARCHAR) AS region FROM numbers WHERE n < 20;
CREATE TABLE products AS SELECT n AS id, 'b' || CAST(n % 5 AS VARCHAR) AS brand, n % 50 AS price FROM numbers WHERE n < 200;
CREATE TABLE stock AS SELECT DATE '2025-01-01' + n % 90 AS day, 'c' || CAST(n // 90 AS VARCHAR) AS city, n AS units FROM numbers WHERE n < 900;
CREATE TABLE events AS SELECT n % 5 AS kind, n FROM numbers;
CREATE VIEW city_sales AS SELECT h.city, h.region, s.amount FROM sales s JOIN shops h ON h.id = s.shop;
CREATE VIEW open_shops AS SELECT id, CAST(substr(city, 2) AS INT) AS code FROM shops WHERE region = 'r1';
CREATE CUBE trade AS
  FACT selling (FROM sales s LEFT JOIN shops h ON h.id = s.shop LEFT JOIN products p ON p.id = s.product
    DIMENSIONS (s.day AS day, h.region AS region, h.city AS city, p.brand AS brand)
    MEASURES (SUM(amount) AS revenue, COUNT(DISTINCT buyer) AS buyers)),
  FACT stocking (FROM stock DIMENSIONS (day, city) MEASURES (SUM(units) AS units))
  TIME day HIERARCHY place (region, city) METRICS (revenue / buyers AS spend);
CREATE ROLLUP by_region ON trade GROUP BY GROUPING SETS ((region), ());
CREATE ROLLUP by_kind ON events GROUP BY kind MEASURES (SUM(n) AS n, COUNT(n) AS counted);
CREATE USER admin PASSWORD 'admin word' ADMIN;
CREATE USER reader PASSWORD 'reader word';
GRANT SELECT ON sales TO reader;
GRANT SELECT ON city_sales TO reader;
GRANT SELECT ON open_shops TO reader;
GRANT SELECT ON trade TO reader;
CREATE POLICY few_shops ON sales TO reader USING (shop < 5);
CREATE POLICY one_city ON trade TO reader USING (city = 'c1');
