extends: _cbs
name: DEPOSIT-TRANSACTION
extent: ADD
severity: critical
columns:
  - { name: transaction_no, type: varchar(16), key: true }
  - { name: account_no,     type: varchar(16) }
  - { name: channel,        type: varchar(8), values: [MOBILE, ONLINE, COUNTER] }
  - { name: currency,       type: varchar(3), values: [CNY, USD, HKD, EUR] }
  - { name: amount,         type: "decimal(18,2)", required: true }
  - { name: posted_at,      type: timestamp }
targets:
  EDW: { load: { database: warehouse, table: deposit_transaction } }
