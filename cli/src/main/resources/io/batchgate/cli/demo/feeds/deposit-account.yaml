extends: _cbs
name: DEPOSIT-ACCOUNT
severity: critical
columns:
  - { name: account_no, type: varchar(16), key: true }
  - { name: holder,     type: varchar(60) }
  - { name: branch_no,  type: varchar(16) }
  - { name: currency,   type: varchar(3), values: [CNY, USD, HKD, EUR] }
  - { name: balance,    type: "decimal(18,2)", required: true }
targets:
  EDW: { load: { database: warehouse, table: deposit_account, mode: upsert } }
  SUB: { copy-of: EDW, drop: [branch_no], mask: { account_no: hash, holder: "keep(1,0)" }, where: { currency: HKD } }
