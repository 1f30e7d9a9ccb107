package io.flowtell.internal.dist;

import io.flowtell.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.AutoComplete;
import picocli.CommandLine;

/** Writes the man page and the completion script under a {@code share} folder, where man and bash look for them. */
public final class ShellHelp {
    private ShellHelp() {}

    public static void main(String[] args) throws IOException {
        Path share = Path.of(args[0]);
        CommandLine flowtell = Main.withAllCommands();
        String version = Main.class.getPackage().getImplementationVersion();
        write(share.resolve("man/man1/flowtell.1"), ManPage.of(flowtell, version));
        write(share.resolve("bash-completion/completions/flowtell"), AutoComplete.bash("flowtell", flowtell));
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }
}
