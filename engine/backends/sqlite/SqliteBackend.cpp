// The descriptor of SQLite files, as sources, targets and clients' mailboxes.

#include "engine/backends/sqlite/Notices.h"
#include "engine/backends/sqlite/SqliteInspector.h"
#include "engine/backends/sqlite/source/FileSource.h"
#include "engine/backends/sqlite/target/Mailbox.h"
#include "engine/backends/sqlite/target/SqliteReader.h"
#include "engine/backends/sqlite/target/SqliteTarget.h"
#include "engine/platform/File.h"
#include "engine/platform/FileAccess.h"
#include "engine/topology/Sites.h"

#include <algorithm>
#include <set>

namespace redoweave {
namespace sqlite {
namespace {

/// The captured files from which a way leads to a node. None if one such origin is a server, or at another site.
std::vector<std::filesystem::path> sourceFilesOf(const Topology& topology, const std::string& target) {
    std::vector<std::filesystem::path> files;
    std::set<std::string> reached{target};
    for (std::vector<std::string> open{target}; !open.empty();) {
        const std::string node = std::move(open.back());
        open.pop_back();
        for (const PropagationSpec& wire : topology.propagations) {
            const NodeSpec* to = topology.nodeOfQueue(wire.to);
            const NodeSpec* from = to != nullptr && to->name == node ? topology.nodeOfQueue(wire.from) : nullptr;
            if (from == nullptr || !reached.insert(from->name).second) {
                continue;
            }
            if (from->forward == Forward::Queue) {
                open.push_back(from->name);
            }
            if (std::ranges::count(topology.captures, from->name, &CaptureSpec::node) == 0) {
                continue;
            }
            if (!from->address.isFile() || siteOf(topology, from->name) != siteOf(topology, target)) {
                return {};
            }
            files.push_back(topology.databaseOf(*from));
        }
    }
    return files;
}

TargetFactory fileTarget(const std::filesystem::path& file, const ApplySpec& apply,
                         const std::vector<std::filesystem::path>& sources) {
    return {[file, apply, sources](const TargetContext& context) {
                createNoMoreOpenThan(file, sources);
                return std::make_unique<SqliteTarget>(file, apply, context);
            },
            [file, name = apply.name] { return peekApplyState(file, name); }};
}

/// Commits that merge lose their tags, and on a node with an apply they may mix its writes with the application's.
Locking lockingOf(const CaptureSpec& capture, const SourceContext& context) {
    if (capture.lockFree) {
        return Locking::Never;
    }
    const bool isTarget = context.appliedChanges.fate != AppliedChanges::Fate::NoApply;
    return capture.switchToWal || isTarget || context.tagsAreTested ? Locking::Always : Locking::WhileBusy;
}

SourceFactory source(const Topology& topology, const CaptureSpec& capture) {
    return [file = topology.databaseOf(*named(topology.nodes, capture.node)), capture](const SourceContext& context) {
        return std::make_unique<FileSource>(file, FollowingOptions{capture.switchToWal, lockingOf(capture, context)},
                                            context);
    };
}

TargetFactory target(const Topology& topology, const ApplySpec& apply) {
    return fileTarget(topology.databaseOf(*named(topology.nodes, apply.node)), apply,
                      sourceFilesOf(topology, apply.node));
}

std::unique_ptr<TargetReader> reader(const std::string& location, const ApplySpec& apply,
                                     const std::function<void()>& /*checkInterrupt*/) {
    return std::make_unique<SqliteReader>(location, apply);
}

TargetFactory clientTarget(const std::filesystem::path& file, const ApplySpec& client) {
    TargetFactory factory = fileTarget(file, client, {});
    factory.open = [file, open = factory.open](const TargetContext& context) {
        createPrivateFolder(file.parent_path());
        return open(context);
    };
    return factory;
}

std::unique_ptr<redoweave::Mailbox> mailbox(const std::filesystem::path& file, const std::string& client) {
    return std::make_unique<Mailbox>(file, client);
}

std::optional<Notice> validate(const std::string& node, const std::string& address) {
    return address.empty() ? std::optional(notices::noFileChosen(node)) : std::nullopt;
}

BackendForm form() {
    return {
        .fields = {{AddressField::Editor::DatabaseFile, "", QT_TRANSLATE_NOOP("Text", "File"),
                    QT_TRANSLATE_NOOP("Text", "SQLite database")}},
        .fileFilter = QT_TRANSLATE_NOOP("Text", "SQLite databases (*.db *.sqlite *.sqlite3 *.db3)"),
        .captureFlags =
            {{"switch_to_wal", &CaptureSpec::switchToWal, QT_TRANSLATE_NOOP("Text", "May switch the file to WAL mode"),
              QT_TRANSLATE_NOOP("Text", "Each commit then arrives by itself. The mode stays with the file.")},
             {"lock_free", &CaptureSpec::lockFree, QT_TRANSLATE_NOOP("Text", "Never lock the file"),
              QT_TRANSLATE_NOOP(
                  "Text", "For an application that takes the file for itself and does not wait. Commits may merge."),
              false}},
        .columnTypes = {"TEXT", "INTEGER", "REAL", "NUMERIC", "BLOB"}};
}

} // namespace
} // namespace sqlite

const Backend& sqliteBackend() { // NOLINT(misc-use-internal-linkage): the registry declares it.
    static const sqlite::SqliteInspector inspector;
    static const Backend backend{.kind = {.key = "sqlite", .isFile = true},
                                 .label = "SQLite",
                                 .capabilities = {.locksDatabase = true, .hasCommonDialect = true},
                                 .form = sqlite::form(),
                                 .validate = sqlite::validate,
                                 .source = sqlite::source,
                                 .target = sqlite::target,
                                 .reader = sqlite::reader,
                                 .inspector = &inspector,
                                 .mailboxTarget = sqlite::clientTarget,
                                 .mailbox = sqlite::mailbox};
    return backend;
}

} // namespace redoweave
