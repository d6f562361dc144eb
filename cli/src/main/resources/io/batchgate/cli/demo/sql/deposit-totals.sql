create table if not exists deposit_totals (day date, currency varchar, balance decimal(38,2), turnover decimal(38,2));
delete from deposit_totals where day = :date;
insert into deposit_totals
select :date, currency, balance, turnover
from (select currency, sum(balance) as balance from deposit_account group by currency)
left join (select currency, sum(amount) as turnover from deposit_transaction where etl_date = :date group by currency)
    using (currency);
