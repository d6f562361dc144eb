extends: _card
name: CARD-STATEMENT
expect: { shrink: 80% }    # a weekend is quiet, and the end of a month is busy
frequency: M
columns:
  - { name: statement_no, type: varchar(16), key: true }
  - { name: card_no,      type: varchar(16) }
  - { name: amount_due,   type: "decimal(18,2)", required: true }
  - { name: pay_by,       type: date }
targets:
  EDW: { load: { database: warehouse, table: card_statement } }
