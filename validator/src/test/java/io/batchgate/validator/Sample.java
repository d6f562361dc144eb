package io.batchgate.validator;

import static io.batchgate.message.Language.ENGLISH;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.validator.control.ControlStatement;
import io.batchgate.validator.control.ControlSyntax;
import io.batchgate.validator.layout.BadRowLimit;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnBuilder;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.layout.FormatBuilder;
import io.batchgate.validator.layout.Layout;
import io.batchgate.validator.layout.ReadingRules;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.problem.RejectSink;
import io.batchgate.validator.rows.Content;
import io.batchgate.validator.rows.EarlyRows;
import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A file and its feed, set up a setting at a time. By default it is an id, a holder and a balance apart by bars. */
final class Sample {
    private static final Path NO_SCRATCH = Path.of("never-made");

    private final Function<Charset, byte[]> bytes;
    private Charset encoding = UTF_8;
    private final FormatBuilder format = new FormatBuilder();
    private BadRowLimit maxBadRows = BadRowLimit.NONE;
    private ReadingRules rules = ReadingRules.CURRENT;
    private boolean drifts;
    private boolean loadsTotalRow;
    private LocalDate date = LocalDate.of(2019, 6, 20);
    private List<Column> columns =
            List.of(column("id", "varchar(32)"), column("holder", "text"), column("balance", "decimal(18,2)"));
    private boolean full = true;
    private boolean allowEmpty;
    private boolean provenWhole = true;
    private String control = "";
    private int recordSize = 4 << 20;
    private Path scratch = NO_SCRATCH;

    /** Rows are their values apart by bars, with NULL spelled out. */
    record Outcome(Verdict verdict, List<String> rows, List<Problem> rejects, List<String> rejectTexts) {
        /** Each problem as its code, line and column. */
        List<String> places() {
            return verdict.problems().stream()
                    .map(each -> Stream.of(
                                    each.code(),
                                    each.line(),
                                    each.column() == null ? null : each.column().render(ENGLISH))
                            .filter(Objects::nonNull)
                            .map(Object::toString)
                            .collect(Collectors.joining(" ")))
                    .toList();
        }

        String messages() {
            return verdict.problems().stream()
                    .map(each -> each.message().render(ENGLISH))
                    .collect(Collectors.joining("\n"));
        }
    }

    private Sample(Function<Charset, byte[]> bytes) {
        this.bytes = bytes;
    }

    static Sample text(String text) {
        return new Sample(text::getBytes);
    }

    static Sample bytes(byte[] bytes) {
        return new Sample(encoding -> bytes);
    }

    /** Takes a character for each byte. */
    static Sample bytes(String bytes) {
        return bytes(bytes.getBytes(StandardCharsets.ISO_8859_1));
    }

    static Column column(String name, String type) {
        return Column.of(name, ColumnType.parse(type));
    }

    static Column key(String name, String type) {
        return builder(name, type).key(true).build();
    }

    static ColumnBuilder builder(String name, String type) {
        return new ColumnBuilder(name, ColumnType.parse(type));
    }

    Sample encoding(String name) {
        encoding = rules.charset(Charset.forName(name));
        return this;
    }

    /** Comes before {@link #encoding}. */
    Sample rules(ReadingRules value) {
        rules = value;
        return this;
    }

    Sample delimiter(String value) {
        format.delimiter(value);
        return quote(Format.defaultQuote(value));
    }

    Sample terminator(String value) {
        format.terminator(value);
        return this;
    }

    Sample quote(String value) {
        format.quote(value);
        return this;
    }

    Sample header() {
        format.header(true);
        return this;
    }

    Sample csv() {
        return delimiter(",").header();
    }

    Sample nulls(String... values) {
        format.nulls(List.of(values));
        return this;
    }

    Sample columns(Column... values) {
        columns = List.of(values);
        return this;
    }

    Sample format(Consumer<FormatBuilder> settings) {
        settings.accept(format);
        return this;
    }

    Sample maxBadRows(String limit) {
        maxBadRows = BadRowLimit.parse(limit);
        return this;
    }

    /** Allows new codes and, under a header, new columns. */
    Sample drifting() {
        drifts = true;
        return this;
    }

    Sample on(String businessDate) {
        date = LocalDate.parse(businessDate);
        return this;
    }

    Sample incremental() {
        full = false;
        return this;
    }

    Sample loadingTotalRow() {
        loadsTotalRow = true;
        return this;
    }

    Sample allowEmpty() {
        allowEmpty = true;
        return this;
    }

    Sample unproven() {
        provenWhole = false;
        return this;
    }

    Sample control(String value) {
        control = value;
        return this;
    }

    Sample recordSize(int value) {
        recordSize = value;
        return this;
    }

    Sample scratch(Path value) {
        scratch = value;
        return this;
    }

    DataFile file(Content content) {
        Format built = format.encoding(encoding).build();
        Layout layout = new Layout(
                built,
                columns,
                allowEmpty,
                maxBadRows,
                drifts && built.header(),
                drifts,
                loadsTotalRow,
                rules,
                List.of());
        return new DataFile(content, layout, date, full, new ReadLimits(recordSize, scratch), "CBS");
    }

    DataFile file() {
        byte[] content = bytes.apply(encoding);
        return file(() -> new ByteArrayInputStream(content));
    }

    Outcome read() throws Exception {
        return read(file());
    }

    Outcome read(DataFile file) throws Exception {
        List<Problem> rejects = new ArrayList<>();
        List<String> texts = new ArrayList<>();
        ControlStatement statement =
                ControlStatement.parse(control.getBytes(UTF_8), ControlSyntax.DEFAULT, name -> true);
        RejectSink sink = (problem, text) -> {
            rejects.add(problem);
            texts.add(text);
        };
        Verdict verdict = file.check(statement, provenWhole, sink, EarlyRows.NONE);
        return new Outcome(
                verdict,
                verdict.rows() == null ? List.of() : PrintedRows.of(file.goodRows(verdict.rows())),
                rejects,
                texts);
    }
}
