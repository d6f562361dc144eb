extends: _card
name: MERCHANT
frequency: W
severity: info
columns:
  - { name: merchant_no, type: varchar(16), key: true }
  - { name: contact,     type: varchar(60) }
  - { name: category,    type: varchar(12), values: [GROCERY, DINING, TRAVEL, FUEL] }
targets:
  EDW: { load: { database: warehouse, table: merchant, mode: replace } }
