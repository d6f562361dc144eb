extends: _card
name: CARD-ACCOUNT
columns:
  - { name: card_no,      type: varchar(16), key: true }
  - { name: holder,       type: varchar(60) }
  - { name: status,       type: varchar(8), values: [ACTIVE, FROZEN, CLOSED] }
  - { name: credit_limit, type: "decimal(18,2)", required: true }
targets:
  EDW: { load: { database: warehouse, table: card_account, mode: upsert } }
