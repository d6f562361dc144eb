extends: _cbs
name: INTEREST-ACCRUAL
expect: { shrink: 80% }    # a weekend is quiet, and the end of a month is busy
frequency: M
columns:
  - { name: accrual_no, type: varchar(16), key: true }
  - { name: account_no, type: varchar(16) }
  - { name: currency,   type: varchar(3), values: [CNY, USD, HKD, EUR] }
  - { name: interest,   type: "decimal(18,2)", required: true }
targets:
  EDW: { load: { database: warehouse, table: interest_accrual } }
