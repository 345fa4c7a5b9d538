-- Q1 count
select count(*) from page_views;

-- Q2 filtered count
select count(*) from page_views where campaign_id <> 0;

-- Q3 sum and average
select sum(campaign_id), count(*), avg(screen_width) from page_views;

-- Q4 average of 64-bit ids
select avg(user_id) from page_views;

-- Q5 distinct users
select count(distinct user_id) from page_views;

-- Q6 distinct phrases
select count(distinct search_phrase) from page_views;

-- Q7 first and last day
select min(event_date), max(event_date) from page_views;

-- Q8 views by campaign
select campaign_id, count(*) as views from page_views where campaign_id <> 0
group by campaign_id order by views desc, campaign_id;

-- Q9 users by region
select region_id, count(distinct user_id) as users from page_views
group by region_id order by users desc, region_id limit 10;

-- Q10 four measures by region
select region_id, sum(is_refresh), count(*) as views, avg(load_millis), count(distinct user_id)
from page_views group by region_id order by views desc, region_id limit 10;

-- Q11 users by system and phone
select os_id, phone_model, count(distinct user_id) as users from page_views where phone_model is not null
group by os_id, phone_model order by users desc, os_id, phone_model limit 10;

-- Q12 top phrases
select search_phrase, count(*) as views from page_views where search_phrase is not null
group by search_phrase order by views desc, search_phrase limit 10;

-- Q13 users by phrase
select search_phrase, count(distinct user_id) as users from page_views where search_phrase is not null
group by search_phrase order by users desc, search_phrase limit 10;

-- Q14 top engines and phrases
select search_engine_id, search_phrase, count(*) as views from page_views where search_phrase is not null
group by search_engine_id, search_phrase order by views desc, search_engine_id, search_phrase limit 10;

-- Q15 top users
select user_id, count(*) as views from page_views group by user_id order by views desc, user_id limit 10;

-- Q16 top users and phrases
select user_id, search_phrase, count(*) as views from page_views
group by user_id, search_phrase order by views desc, user_id, search_phrase nulls last limit 10;

-- Q17 users, minutes and phrases
select user_id, extract(minute from event_time) as m, search_phrase, count(*) as views from page_views
group by 1, 2, 3 order by views desc, user_id, m, search_phrase nulls last limit 10;

-- Q18 one user's views
select view_id from page_views where user_id = 1266300714735270562 order by view_id limit 10;

-- Q19 LIKE on URLs
select count(*) from page_views where url like '%travel%';

-- Q20 LIKE, least URL by phrase
select search_phrase, min(url), count(*) as views from page_views
where url like '%photo%' and search_phrase is not null
group by search_phrase order by views desc, search_phrase limit 10;

-- Q21 LIKE on titles and URLs
select search_phrase, min(url), min(title), count(*) as views, count(distinct user_id) from page_views
where title like '%news%' and url not like '%.test/%' and search_phrase is not null
group by search_phrase order by views desc, search_phrase limit 10;

-- Q22 LIKE, whole rows
select * from page_views where url like '%recipe%' order by event_time, view_id limit 10;

-- Q23 earliest phrases
select search_phrase from page_views where search_phrase is not null order by event_time, search_phrase limit 10;

-- Q24 least phrases
select search_phrase from page_views where search_phrase is not null order by search_phrase limit 10;

-- Q25 length of URLs by site
select site_id, avg(length(url)) as mean_length, count(*) from page_views
group by site_id having count(*) > 1000 order by mean_length desc, site_id limit 25;

-- Q26 referrers' hosts
select regexp_replace(referrer, '^https?://(www\.)?([^/]+)/.*$', '\2') as host,
       avg(length(referrer)) as mean_length, count(*), min(referrer)
from page_views where referrer is not null
group by 1 having count(*) > 1000 order by mean_length desc, host limit 25;

-- Q27 sums of expressions
select sum(screen_width), sum(screen_width + 1), sum(screen_width + 2), sum(screen_width + 3),
       sum(window_width + 4), sum(window_width + 5), sum(window_width + 6), sum(window_width + 7),
       sum(screen_width - window_width), sum(window_height * 2), sum(load_millis * is_refresh), sum(load_millis - 50)
from page_views;

-- Q28 engines and addresses
select search_engine_id, client_ip, count(*) as views, sum(is_refresh), avg(screen_width) from page_views
where search_phrase is not null
group by search_engine_id, client_ip order by views desc, search_engine_id, client_ip limit 10;

-- Q29 a group for each row
select view_id, client_ip, count(*) as views, sum(is_refresh), avg(screen_width) from page_views
group by view_id, client_ip order by views desc, view_id, client_ip limit 10;

-- Q30 top URLs
select url, count(*) as views from page_views group by url order by views desc, url limit 10;

-- Q31 keys computed from one
select client_ip, cast(client_ip as bigint) - 1, cast(client_ip as bigint) - 2, count(*) as views from page_views
group by 1, 2, 3 order by views desc, client_ip limit 10;

-- Q32 one site's titles
select title, count(*) as views from page_views
where site_id = 4 and event_date between date '2024-07-01' and date '2024-07-31' and is_refresh = 0
group by title order by views desc, title limit 10;

-- Q33 one site's downloads
select url, count(*) as views from page_views
where site_id = 1 and event_date >= date '2024-07-08' and is_refresh = 0 and is_download <> 0
group by url order by views desc, url limit 10 offset 20;

-- Q34 one site's paths
select search_engine_id, campaign_id,
       case when search_engine_id = 0 and campaign_id = 0 then coalesce(referrer, '') else '' end as origin,
       url, count(*) as views
from page_views
where site_id = 2 and event_date between date '2024-07-01' and date '2024-07-31' and is_refresh = 0
group by 1, 2, 3, 4 order by views desc, 1, 2, 3, 4 limit 10 offset 1000;

-- Q35 one site's hashes by day
select url_hash, event_date, count(*) as views from page_views
where site_id = 3 and event_date between date '2024-07-10' and date '2024-07-25' and search_engine_id in (1, 6)
group by url_hash, event_date order by views desc, url_hash, event_date limit 10 offset 100;

-- Q36 one site's minutes
select date_trunc('minute', event_time) as m, count(*) from page_views
where site_id = 1 and event_date between date '2024-07-14' and date '2024-07-15' and is_refresh = 0
group by 1 order by m limit 10 offset 1000;
