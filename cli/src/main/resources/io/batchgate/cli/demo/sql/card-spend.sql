create table if not exists card_spend (day date, category varchar, cards bigint, amount decimal(38,2));
delete from card_spend where day = :date;
insert into card_spend
select etl_date, category, count(distinct card_no), sum(amount)
from card_transaction
where etl_date = :date and card_no not in (select card_no from card_account where status = 'CLOSED')
group by etl_date, category;
