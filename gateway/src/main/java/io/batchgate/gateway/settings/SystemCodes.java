package io.batchgate.gateway.settings;

import java.util.List;
import java.util.Map;

/** A home's system codes, read without its feeds: the shell may just have made an empty one to write a draft into. */
public final class SystemCodes {
    private SystemCodes() {}

    /** In the order of the settings file. */
    public static List<String> of(Home home, Map<String, String> variables) {
        Section root = new Section(Yaml.read(home.settingsFile(), "batchgate.yaml"), new Environment(variables));
        return List.copyOf(root.section("systems").names());
    }
}
