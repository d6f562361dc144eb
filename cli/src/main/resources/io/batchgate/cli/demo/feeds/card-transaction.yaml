extends: _card
name: CARD-TRANSACTION
extent: ADD
severity: critical
max-bad-rows: 1%
columns:
  - { name: transaction_no, type: varchar(16), key: true }
  - { name: card_no,        type: varchar(16) }
  - { name: category,       type: varchar(12), values: [GROCERY, DINING, TRAVEL, FUEL] }
  - { name: amount,         type: "decimal(18,2)", required: true }
  - { name: authorised_at,  type: timestamp }
targets:
  EDW: { load: { database: warehouse, table: card_transaction } }
  RISK: { copy-of: EDW }
