package io.batchgate.gateway.ledger;

import io.batchgate.gateway.ledger.model.Contact;
import java.util.HashMap;
import java.util.Map;

/** The last contact with each system and endpoint. */
public record Contacts(LedgerSql sql) {

    public record Party(String key) {
        public static Party system(String code) {
            return new Party("system " + code);
        }

        public static Party endpoint(String name) {
            return new Party("endpoint " + name);
        }
    }

    /** A contact with no time, which is a failed try, leaves the time of the last good one. */
    public void record(Party party, Contact contact) {
        sql.update("""
                insert into contact (party, at, address, fault) values (?, ?, ?, ?) on conflict (party) do update
                set at = coalesce(excluded.at, contact.at), address = excluded.address, fault = excluded.fault""", party.key(), contact.at(), contact.address(), contact.fault());
    }

    public Map<Party, Contact> all() {
        Map<Party, Contact> all = new HashMap<>();
        sql.client().sql("select * from contact").query(row -> {
            all.put(
                    new Party(row.getString("party")),
                    new Contact(
                            Columns.optionalInstant(row, "at"),
                            row.getString("address"),
                            MessageColumn.optional(row, "fault")));
        });
        return all;
    }
}
