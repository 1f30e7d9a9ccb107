package io.flowtell.cli;

import io.flowtell.internal.netflow.JsonRecordFiles;
import io.flowtell.internal.tables.NfdumpTable;
import io.flowtell.internal.tables.TableNames;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What the files named on a command line hold. */
enum SourceKind {
    CAPTURES("a capture"),
    NFDUMP("nfdump's CSV"),
    FEATURE_TABLES("a table of features"),
    JSON_RECORDS("flow records in JSON"),
    CONTROLLER("a controller's JSON");

    private final String description;

    SourceKind(String description) {
        this.description = description;
    }

    /** @throws IllegalArgumentException if they are not all of one kind */
    static SourceKind of(List<Path> paths) {
        SourceKind first = of(paths.getFirst());
        for (Path path : paths.subList(1, paths.size())) {
            SourceKind kind = of(path);
            if (kind != first) {
                throw new IllegalArgumentException(paths.getFirst() + " is " + first.description + " and " + path
                        + " is " + kind.description + "; give each kind a run of its own");
            }
        }
        return first;
    }

    /** For messages. */
    String inPlural() {
        return this == CONTROLLER ? "a controller's saved replies" : this == JSON_RECORDS ? description : "tables";
    }

    private static SourceKind of(Path path) {
        if (TableNames.isJson(path) && !Files.isDirectory(path)) {
            return JsonRecordFiles.holdsRecords(path) ? JSON_RECORDS : CONTROLLER;
        }
        if (!TableNames.isTable(path) || Files.isDirectory(path)) {
            return CAPTURES;
        }
        return NfdumpTable.isNfdump(path) ? NFDUMP : FEATURE_TABLES;
    }
}
