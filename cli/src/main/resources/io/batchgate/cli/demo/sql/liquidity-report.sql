create table if not exists liquidity (day date, deposits decimal(38,2), loans decimal(38,2), paid_out decimal(38,2));
delete from liquidity where day = :date;
insert into liquidity
with rates as (select currency, if(currency = 'CNY', 1, avg(rate)) as rate from fx_rate group by currency)
select :date,
    (select sum(balance * rate) from deposit_totals join rates using (currency) where day = :date),
    (select sum(principal * rate) from loan join rates using (currency)),
    (select sum(amount) from domestic_payment where etl_date = :date);
