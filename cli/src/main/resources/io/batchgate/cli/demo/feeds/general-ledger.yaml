extends: _cbs
name: GENERAL-LEDGER
expect: { shrink: 80% }    # a weekend is quiet, and the end of a month is busy
severity: critical
columns:
  - { name: entry_no,  type: varchar(16), key: true }
  - { name: branch_no, type: varchar(16) }
  - { name: currency,  type: varchar(3), values: [CNY, USD, HKD, EUR] }
  - { name: debit,     type: "decimal(18,2)", required: true }
  - { name: credit,    type: "decimal(18,2)", required: true }
targets:
  EDW: { load: { database: warehouse, table: general_ledger } }
  HQ: { copy-of: EDW }
