package io.batchgate.gateway.config;

import com.google.common.base.Suppliers;
import io.batchgate.message.Language;
import io.batchgate.naming.FeedKey;
import io.batchgate.naming.Parts;
import io.batchgate.transfer.Bandwidth;
import io.batchgate.transfer.pgp.OwnKeys;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads a home's settings, whole or in parts. A command that asks only for what it needs starts faster, and works
 * without the secrets that the gateway has in its environment. Every method throws {@link SettingsException}.
 */
public final class SettingsReader {
    private final Home home;
    private final Environment environment;
    private final Section root;
    private final Supplier<Calendars> calendars;
    private final FeedFolder feedFolder;
    private final Supplier<Optional<OwnKeys>> ownKeys = Suppliers.memoize(this::readOwnKeys);

    public SettingsReader(Home home, Map<String, String> variables) {
        this(home, new Environment(variables, false));
    }

    private SettingsReader(Home home, Environment environment) {
        if (!Files.exists(home.settingsFile())) {
            throw new SettingsException("there is no batchgate.yaml in " + home.folder()
                    + "; name the home folder with --home, or make one with 'batchgate init'");
        }
        this.environment = environment;
        this.home = home;
        this.root = new Section(Yaml.read(home.settingsFile(), "batchgate.yaml"), environment)
                .allow(
                        "timezone",
                        "language",
                        "sftp",
                        "console",
                        "https",
                        "limits",
                        "bandwidth",
                        "pgp",
                        "systems",
                        "endpoints",
                        "syncs",
                        "databases",
                        "calendars",
                        "alerts",
                        "keep",
                        "ledger",
                        "data");
        this.calendars = Suppliers.memoize(() -> Calendars.read(root.section("calendars")));
        this.feedFolder = new FeedFolder(home, environment);
    }

    /** For a command that sets nothing off itself, and so has no use for the secrets in a feed or job. */
    public SettingsReader withoutSecrets() {
        return new SettingsReader(home, new Environment(environment.variables(), true));
    }

    /** Reads the same home's files as they are now. */
    public SettingsReader again() {
        return new SettingsReader(home, environment);
    }

    public LedgerSettings ledger() {
        // Every command needs the ledger's password, even one that does without other secrets.
        return environment.lenient()
                ? new SettingsReader(home, environment.variables()).ledger()
                : LedgerSettings.read(root, home);
    }

    public Jobs jobs(Feeds feeds) {
        return Jobs.read(home, environment, feeds, root.section("databases").names(), calendars.get());
    }

    public SystemSettings.@Nullable Deliver deliver(String code) {
        return SystemSettings.readDeliver(root.section("systems").section(code), this::endpoint);
    }

    public Home home() {
        return home;
    }

    public Settings all() {
        Map<String, SystemSettings> systems = new TreeMap<>();
        Section section = root.section("systems");
        for (String code : section.names()) {
            SystemSettings system = SystemSettings.read(
                    section.name(code, Values::systemCode),
                    section.section(code),
                    section.names(),
                    this::endpoint,
                    () -> seal(code),
                    language());
            if (system.tokenHash() != null
                    && systems.values().stream()
                            .anyMatch(other -> system.tokenHash().equals(other.tokenHash()))) {
                throw section.section(code).fault("token-hash", "another system has this token; each needs its own");
            }
            systems.put(code, system);
        }

        Map<String, EndpointConfig> endpoints = new TreeMap<>();
        root.section("endpoints").names().forEach(name -> endpoints.put(name, endpoint(name)));
        Map<String, SyncSettings> syncs = new TreeMap<>();
        Section synced = root.section("syncs");
        synced.names()
                .forEach(name -> syncs.put(
                        name,
                        SyncSettings.read(
                                synced.section(name), home, LedgerSettings.dataOf(root, home), this::endpoint)));
        Map<String, DatabaseSettings> databases = new TreeMap<>();
        root.section("databases").names().forEach(name -> databases.put(name, database(name)));
        LedgerSettings ledger = ledger();
        databases.forEach((name, database) -> {
            if (ledger.shared() != null && database.database().isEmbedded()) {
                throw root.section("databases")
                        .fault(
                                name,
                                "gateways that share a ledger cannot share a DuckDB file; use PostgreSQL or MariaDB");
            }
        });
        Feeds feeds = feeds();
        return new Settings(
                home,
                timezone(),
                language(),
                root.section("sftp")
                        .allow("listen")
                        .optional("listen", Values::listenAddress)
                        .orElseGet(() -> Values.listenAddress("127.0.0.1:2222")),
                ConsoleSettings.read(root.section("console"), home),
                https(),
                limits(),
                bandwidth(),
                systems,
                endpoints,
                syncs,
                databases,
                ledger,
                AlertRoutes.read(root, language()),
                ownKeys.get().orElse(null),
                feeds,
                jobs(feeds));
    }

    public ZoneId timezone() {
        return root.optional("timezone", Values::timezone).orElse(ZoneId.systemDefault());
    }

    public Language language() {
        return root.optional("language", Language::parse).orElse(Language.ENGLISH);
    }

    /** In the order of the settings file. */
    public List<String> systemCodes() {
        return List.copyOf(root.section("systems").names());
    }

    public Limits limits() {
        return Limits.read(root.section("limits"));
    }

    public DatabaseSettings database(String name) {
        Section databases = root.section("databases");
        if (!databases.names().contains(name)) {
            throw new SettingsException(
                    "there is no database " + Parts.quote(name) + Suggestions.hint(name, databases.names()));
        }
        return DatabaseSettings.read(name, databases.section(name), home);
    }

    /** Says by an IllegalArgumentException that there is no such endpoint. */
    public EndpointConfig endpoint(String name) {
        Section endpoints = root.section("endpoints");
        return EndpointConfig.read(
                name,
                endpoints.section(Values.oneOf("endpoint", endpoints.names()).apply(name)),
                home);
    }

    /** The keys for a system's files; null unless it has a {@code pgp-key}. */
    public @Nullable PgpKeys seal(String code) {
        Section system = root.section("systems").section(code);
        return system.optional(
                        "pgp-key",
                        file -> PgpKeys.read(
                                ownKeys.get()
                                        .orElseThrow(
                                                () -> system.fault(
                                                        "pgp-key",
                                                        "a pgp-key needs the gateway's own keys, under pgp: { secret-keys: [...] }")),
                                home.existingFile(file)))
                .orElse(null);
    }

    public @Nullable Bandwidth bandwidth() {
        return BandwidthReader.read(root);
    }

    public Feed feed(String id) {
        if (!feedFolder.ids().contains(id)) {
            throw new SettingsException("there is no feed " + Parts.quote(id) + Suggestions.hint(id, feedFolder.ids()));
        }
        return readFeed(id);
    }

    /** Reports the first fault of every feed, so that one run shows all files that need work. */
    public Feeds feeds() {
        Map<FeedKey, Feed> feeds = new LinkedHashMap<>();
        Map<String, TableUser> tables = new HashMap<>();
        Set<String> faults = new LinkedHashSet<>();
        for (String id : feedFolder.ids()) {
            try {
                Feed feed = readFeed(id);
                feed.targets().forEach((code, target) -> claimTable(tables, id, code, target));
                Feed twin = feeds.putIfAbsent(feed.key(), feed);
                if (twin != null) {
                    throw feedFolder
                            .section(id)
                            .fault(
                                    "name",
                                    "the feeds " + twin.id() + " and " + id
                                            + " have the same source, name and frequency");
                }
            } catch (SettingsException e) {
                faults.add(e.getMessage());
            }
        }
        if (!faults.isEmpty()) {
            throw new SettingsException(String.join("\n", faults));
        }
        return new Feeds(feeds);
    }

    private @Nullable HttpsSettings https() {
        if (!root.has("https")) {
            return null;
        }
        Section https = root.section("https").allow("listen", "certificate", "key");
        return new HttpsSettings(
                https.required("listen", Values::listenAddress),
                https.required("certificate", home::existingFile),
                https.required("key", home::existingFile));
    }

    private Optional<OwnKeys> readOwnKeys() {
        Section pgp = root.section("pgp").allow("secret-keys", "passphrase");
        List<Path> files = pgp.list("secret-keys", home::existingFile);
        return files.isEmpty()
                ? Optional.empty()
                : Optional.of(pgp.name("secret-keys", key -> OwnKeys.read(files, pgp.text("passphrase"))));
    }

    private record TableUser(String feed, String target, LoadMode mode) {}

    /** A table that is rebuilt from one feed's files would lose another's rows. */
    private void claimTable(Map<String, TableUser> tables, String id, String code, Target target) {
        Target.LoadSettings load = target.load();
        if (load == null || load.mode().amends()) {
            return;
        }
        TableUser other = tables.putIfAbsent(load.tableKey(), new TableUser(id, code, load.mode()));
        if (other != null && (other.mode().ownsTable() || load.mode().ownsTable())) {
            throw feedFolder
                    .section(id)
                    .section("targets")
                    .section(code)
                    .fault(
                            "load",
                            "a replace or upsert table belongs to one feed and target, and " + load.tableKey()
                                    + " is also loaded by " + other.feed() + " for " + other.target());
        }
    }

    private Feed readFeed(String id) {
        return Feed.read(
                id,
                feedFolder.section(id),
                root.section("systems").names(),
                root.section("databases").names(),
                calendars.get(),
                root.optional("keep", Feed::keep).orElse(Feed.FOREVER));
    }
}
