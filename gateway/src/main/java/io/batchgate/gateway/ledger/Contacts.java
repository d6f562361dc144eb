package io.batchgate.gateway.ledger;

import io.batchgate.gateway.ledger.model.Contact;
import java.util.HashMap;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The last contact with each system and endpoint. */
public final class Contacts {
    private final JdbcClient sql;

    public record Party(String key) {
        public static Party system(String code) {
            return new Party("system " + code);
        }

        public static Party endpoint(String name) {
            return new Party("endpoint " + name);
        }
    }

    Contacts(JdbcClient sql) {
        this.sql = sql;
    }

    /** A contact with no time, which is a failed try, leaves the time of the last good one. */
    public void record(Party party, Contact contact) {
        sql.sql("""
                insert into contact (party, at, address, fault) values (?, ?, ?, ?) on conflict (party) do update
                set at = coalesce(excluded.at, contact.at), address = excluded.address, fault = excluded.fault""")
                .param(party.key())
                .param(Columns.millis(contact.at()))
                .param(contact.address())
                .param(MessageColumn.encode(contact.fault()))
                .update();
    }

    public Map<Party, Contact> all() {
        Map<Party, Contact> all = new HashMap<>();
        sql.sql("select * from contact").query(row -> {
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
