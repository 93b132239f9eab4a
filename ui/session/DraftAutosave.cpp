#include "ui/session/DraftAutosave.h"

#include "engine/platform/File.h"
#include "engine/spi/Backend.h"
#include "engine/topology/file/TopologyFile.h"
#include "ui/document/Document.h"
#include "ui/theme/Wording.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

// An autosave is a topology file whose first line is "# draft 1 PATH STAMP", with the path percent-encoded.
namespace redoweave::ui {
namespace {

std::filesystem::path folder() {
    return (QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/drafts").toStdString();
}

/// An empty text removes the file.
bool keep(const std::filesystem::path& store, const std::string& text) {
    if (text.empty()) {
        return QFile::remove(toQt(store));
    }
    replaceFile(store, text);
    return true;
}

std::optional<LostDraft> read(const std::filesystem::path& store) {
    try {
        const std::string text = readFile(store);
        const QByteArrayList words = QByteArray::fromStdString(text.substr(0, text.find('\n'))).split(' ');
        if (words.size() != 5 || !text.starts_with("# draft 1 ")) {
            return std::nullopt;
        }
        LostDraft draft{parseTopology(text, store).topology, words[4], store};
        draft.topology.file = QByteArray::fromPercentEncoding(words[3]).toStdString();
        return draft;
    } catch (const Error&) {
        return std::nullopt;
    }
}

} // namespace

DraftAutosave::DraftAutosave(const Document& document, std::function<bool()> worthKeeping, QObject* parent)
    : QObject(parent), m_document(document), m_worthKeeping(std::move(worthKeeping)),
      m_store(folder() / (QUuid::createUuid().toString(QUuid::WithoutBraces) + ".toml").toStdString()),
      m_lock(toQt(m_store) + ".lock"), m_worker(std::in_place) {
    QDir().mkpath(toQt(folder()));
    QFile::setPermissions(toQt(folder()), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    m_lock.tryLock();
    m_delay.setSingleShot(true);
    m_delay.setInterval(300);
    connect(&m_delay, &QTimer::timeout, this, [this] {
        // A failed autosave is ignored: it harms nothing else, and a real save reports a full disk.
        m_worker->post([store = m_store, text = text()] { return keep(store, text); },
                       [](const JobResult<bool>& /*kept*/) {});
    });
    connect(&document, &Document::changed, this, [this] {
        m_abandoned = false;
        m_delay.start();
    });
    m_delay.start();
}

DraftAutosave::~DraftAutosave() {
    m_worker.reset();
    try {
        keep(m_store, text());
    } catch (const Error& error) {
        qWarning("%s", error.what());
    }
}

void DraftAutosave::abandon() {
    m_abandoned = true;
    m_delay.start();
}

std::optional<LostDraft> DraftAutosave::findLost() {
    for (const QFileInfo& entry : QDir(toQt(folder())).entryInfoList({"*.toml"}, QDir::Files, QDir::Time)) {
        const auto lock = std::make_shared<QLockFile>(entry.filePath() + ".lock");
        lock->setStaleLockTime(0); // The lock is stale only once its process has died, never by age.
        if (std::optional<LostDraft> draft = lock->tryLock() ? read(entry.filePath().toStdString()) : std::nullopt) {
            draft->lock = lock;
            return draft;
        }
    }
    return std::nullopt;
}

void DraftAutosave::remove(const LostDraft& draft) {
    keep(draft.store, {});
}

std::string DraftAutosave::text() const {
    if (m_abandoned || !m_document.isModified() || !m_worthKeeping()) {
        return {};
    }
    const QByteArray file = QByteArray::fromStdString(m_document.topology().file).toPercentEncoding("/");
    return "# draft 1 " + file.toStdString() + " " + m_document.stamp().toStdString() + "\n" +
           formatTopology(redacted(m_document.topology()));
}

} // namespace redoweave::ui
