extends: _pay
name: ATM-WITHDRAWAL
extent: ADD
columns:
  - { name: withdrawal_no, type: varchar(16), key: true }
  - { name: card_no,       type: varchar(16) }
  - { name: amount,        type: "decimal(18,2)", required: true }
  - { name: paid_at,       type: timestamp }
targets:
  EDW: { load: { database: warehouse, table: atm_withdrawal } }
