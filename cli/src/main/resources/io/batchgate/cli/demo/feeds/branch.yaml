extends: _cbs
name: BRANCH
frequency: W
severity: info
columns:
  - { name: branch_no, type: varchar(16), key: true }
  - { name: city,      type: varchar(20), values: [上海, 北京, 深圳, 杭州, 成都] }
  - { name: manager,   type: varchar(60) }
targets:
  EDW:
    load:
      - { database: warehouse, table: branch, mode: replace }
      - { database: warehouse, table: branch_history, mode: history }
