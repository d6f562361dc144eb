package io.batchgate.gateway.service.commands;

import io.batchgate.gateway.pipeline.checking.PartJoiner;
import io.batchgate.naming.NameGuess;
import io.batchgate.validator.ReadLimits;
import io.batchgate.validator.infer.SampleDrafter;
import io.batchgate.validator.infer.SampleException;
import io.batchgate.validator.infer.SampleFile;
import io.batchgate.validator.layout.Layout;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes of a feed's samples the files that a gateway would check, so that the parts of a date become one. */
record SampleJoiner(SampleSet scratch, @Nullable Charset encoding, ReadLimits limits, long sizeLimit) {
    List<SampleFile> joined(List<Sample> parts, @Nullable String source) throws IOException {
        Map<List<Object>, List<Sample>> byFile = parts.stream()
                .sorted(Comparator.comparing(
                        part -> part.guess().map(NameGuess::number).orElse(0)))
                .collect(Collectors.groupingBy(
                        part -> List.of(part.date(), part.guess().map(NameGuess::extent)),
                        LinkedHashMap::new,
                        Collectors.toList()));
        List<SampleFile> files = new ArrayList<>();
        for (List<Sample> ofOneFile : byFile.values()) {
            SampleFile first = ofOneFile.get(0).asFile(source);
            Path whole = scratch.newFile();
            try (OutputStream out = Files.newOutputStream(whole)) {
                PartJoiner joiner = new PartJoiner(layoutOf(first), sizeLimit, out);
                for (Sample part : ofOneFile) {
                    try (InputStream content = part.content().open()) {
                        joiner.append(first.name(), content);
                    }
                }
            }
            String name = first.name()
                    + (ofOneFile.size() > 1
                            ? " … " + ofOneFile.get(ofOneFile.size() - 1).name()
                            : "");
            files.add(new SampleFile(name, () -> Files.newInputStream(whole), source, first.date()));
        }
        return files;
    }

    /** It tells whether later parts may repeat a header. Null for a part that is no file by itself, as one cut by size. */
    private @Nullable Layout layoutOf(SampleFile part) throws IOException {
        try {
            return SampleDrafter.draft(List.of(part), encoding, limits).layout();
        } catch (SampleException e) {
            return null;
        }
    }
}
