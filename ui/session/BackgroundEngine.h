#pragma once

#include "engine/platform/File.h"
#include "engine/runtime/Session.h"
#include "ui/session/Keychain.h"

#include <QTimer>

namespace redoweave::ui {

/// The engine of `redoweave --background`, to which a closing window hands its replication over. It runs the topology
/// that ran last, which is not the file's if that has edits that were never activated. It needs an event loop.
class BackgroundEngine final : public QObject {
public:
    /// Throws Error.
    BackgroundEngine(const std::filesystem::path& file, bool acceptsDeploy);

    /// Starts one in a process that outlives this one. Its error output goes to logOf().
    static bool launch(const std::filesystem::path& file, bool acceptsDeploy, const Keychain& keychain);
    static std::filesystem::path logOf(const std::filesystem::path& file);
    /// These block, and throw Error.
    static bool runs(const std::filesystem::path& file);
    static void stop(const std::filesystem::path& file);

private:
    std::optional<File> m_lock; ///< Holds the process's id, and is locked for as long as that is valid.
    Keychain m_keychain;
    QTimer m_watch;
    std::unique_ptr<Client> m_engine;
};

} // namespace redoweave::ui
