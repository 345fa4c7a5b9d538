-- Q1 sum by a text
select id1, sum(v1) from x group by id1 order by id1;

-- Q2 sum by two texts
select count(*), min(id1), max(id2), avg(v1), max(v1)
from (select id1, id2, sum(v1) as v1 from x group by id1, id2) answer;

-- Q3 sum and mean by many texts
select count(*), max(id3), avg(v1), max(v1), avg(v3)
from (select id3, sum(v1) as v1, avg(v3) as v3 from x group by id3) answer;

-- Q4 means by an integer
select id4, avg(v1), avg(v2), avg(v3) from x group by id4 order by id4;

-- Q5 sums by many integers
select count(*), avg(id6), max(v1), max(v2), max(v3), avg(v1 * v2 * v3)
from (select id6, sum(v1) as v1, sum(v2) as v2, sum(v3) as v3 from x group by id6) answer;

-- Q6 median and deviation
select count(*), avg(id4 * middle), avg(id5 * deviation)
from (select id4, id5, median(v3) as middle, stddev(v3) as deviation from x group by id4, id5) answer;

-- Q7 range by many texts
select count(*), max(id3), avg(spread)
from (select id3, max(v1) - min(v2) as spread from x group by id3) answer;

-- Q8 top two of each group
select count(*), avg(id6), avg(v3)
from (select id6, v3, row_number() over (partition by id6 order by v3 desc) as place from x where v3 is not null) ranked
where place <= 2;

-- Q9 correlation
select count(*), max(id2), avg(id4 * r2)
from (select id2, id4, power(corr(v1, v2), 2) as r2 from x group by id2, id4) answer;

-- Q10 six keys
select count(*), max(id1), max(id2), max(id3), avg(id4), avg(id5), avg(id6), avg(v3), max(n)
from (select id1, id2, id3, id4, id5, id6, sum(v3) as v3, count(*) as n from x group by id1, id2, id3, id4, id5, id6) answer;
