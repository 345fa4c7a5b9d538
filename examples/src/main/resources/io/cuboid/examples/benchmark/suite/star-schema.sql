-- Q1.1
select sum(lo_extendedprice * lo_discount)
from lineorder
  join dates on lo_orderdate = d_datekey
where d_year = 1993 and lo_discount between 1 and 3 and lo_quantity < 25;

-- Q1.2
select sum(lo_extendedprice * lo_discount)
from lineorder
  join dates on lo_orderdate = d_datekey
where d_yearmonthnum = 199401 and lo_discount between 4 and 6 and lo_quantity between 26 and 35;

-- Q1.3
select sum(lo_extendedprice * lo_discount)
from lineorder
  join dates on lo_orderdate = d_datekey
where d_year = 1994 and d_weeknuminyear = 6 and lo_discount between 5 and 7 and lo_quantity between 26 and 35;

-- Q2.1
select d_year, p_brand, sum(lo_revenue)
from lineorder
  join dates on lo_orderdate = d_datekey
  join part on lo_partkey = p_partkey
  join supplier on lo_suppkey = s_suppkey
where p_category = 'MFGR#12' and s_region = 'AMERICA'
group by 1, 2 order by 1, 2;

-- Q2.2
select d_year, p_brand, sum(lo_revenue)
from lineorder
  join dates on lo_orderdate = d_datekey
  join part on lo_partkey = p_partkey
  join supplier on lo_suppkey = s_suppkey
where p_brand between 'MFGR#2221' and 'MFGR#2228' and s_region = 'ASIA'
group by 1, 2 order by 1, 2;

-- Q2.3
select d_year, p_brand, sum(lo_revenue)
from lineorder
  join dates on lo_orderdate = d_datekey
  join part on lo_partkey = p_partkey
  join supplier on lo_suppkey = s_suppkey
where p_brand = 'MFGR#2239' and s_region = 'EUROPE'
group by 1, 2 order by 1, 2;

-- Q3.1
select c_nation, s_nation, d_year, sum(lo_revenue) as revenue
from lineorder
  join customer on lo_custkey = c_custkey
  join supplier on lo_suppkey = s_suppkey
  join dates on lo_orderdate = d_datekey
where c_region = 'ASIA' and s_region = 'ASIA' and d_year between 1992 and 1997
group by 1, 2, 3 order by d_year, revenue desc, 1, 2;

-- Q3.2
select c_city, s_city, d_year, sum(lo_revenue) as revenue
from lineorder
  join customer on lo_custkey = c_custkey
  join supplier on lo_suppkey = s_suppkey
  join dates on lo_orderdate = d_datekey
where c_nation = 'UNITED STATES' and s_nation = 'UNITED STATES' and d_year between 1992 and 1997
group by 1, 2, 3 order by d_year, revenue desc, 1, 2;

-- Q3.3
select c_city, s_city, d_year, sum(lo_revenue) as revenue
from lineorder
  join customer on lo_custkey = c_custkey
  join supplier on lo_suppkey = s_suppkey
  join dates on lo_orderdate = d_datekey
where c_city in ('UNITED KI1', 'UNITED KI5') and s_city in ('UNITED KI1', 'UNITED KI5') and d_year between 1992 and 1997
group by 1, 2, 3 order by d_year, revenue desc, 1, 2;

-- Q3.4
select c_city, s_city, d_year, sum(lo_revenue) as revenue
from lineorder
  join customer on lo_custkey = c_custkey
  join supplier on lo_suppkey = s_suppkey
  join dates on lo_orderdate = d_datekey
where c_city in ('UNITED KI1', 'UNITED KI5') and s_city in ('UNITED KI1', 'UNITED KI5') and d_yearmonth = 'Dec1997'
group by 1, 2, 3 order by d_year, revenue desc, 1, 2;

-- Q4.1
select d_year, c_nation, sum(lo_revenue - lo_supplycost) as profit
from lineorder
  join dates on lo_orderdate = d_datekey
  join customer on lo_custkey = c_custkey
  join supplier on lo_suppkey = s_suppkey
  join part on lo_partkey = p_partkey
where c_region = 'AMERICA' and s_region = 'AMERICA' and p_mfgr in ('MFGR#1', 'MFGR#2')
group by 1, 2 order by 1, 2;

-- Q4.2
select d_year, s_nation, p_category, sum(lo_revenue - lo_supplycost) as profit
from lineorder
  join dates on lo_orderdate = d_datekey
  join customer on lo_custkey = c_custkey
  join supplier on lo_suppkey = s_suppkey
  join part on lo_partkey = p_partkey
where c_region = 'AMERICA' and s_region = 'AMERICA' and p_mfgr in ('MFGR#1', 'MFGR#2') and d_year in (1997, 1998)
group by 1, 2, 3 order by 1, 2, 3;

-- Q4.3
select d_year, s_city, p_brand, sum(lo_revenue - lo_supplycost) as profit
from lineorder
  join dates on lo_orderdate = d_datekey
  join customer on lo_custkey = c_custkey
  join supplier on lo_suppkey = s_suppkey
  join part on lo_partkey = p_partkey
where c_region = 'AMERICA' and s_nation = 'UNITED STATES' and p_category = 'MFGR#14' and d_year in (1997, 1998)
group by 1, 2, 3 order by 1, 2, 3;
