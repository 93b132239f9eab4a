#include "ui/window/Notifier.h"

#include "ui/session/Workspace.h"

#include <QDBusPendingCallWatcher>
#include <QDBusPendingReply>
#include <QSettings>

namespace redoweave::ui {
namespace {

constexpr const char* setting = "notifications";

QDBusMessage callOf(const QString& method) {
    const QString service = "org.freedesktop.Notifications";
    return QDBusMessage::createMethodCall(service, "/org/freedesktop/Notifications", service, method);
}

} // namespace

Notifier::Notifier(Workspace& workspace, Bus bus, QObject* parent) : QObject(parent), m_bus(std::move(bus)) {
    connect(&workspace.document(), &Document::replaced, this, [this] { m_alarms = AlarmDetector(); });
    connect(&workspace, &Workspace::refreshed, this, [this, &workspace] {
        for (const Alarm& alarm : m_alarms.update(expanded(workspace.topology()), workspace.snapshot())) {
            if (isWanted()) {
                send(alarm);
                emit raised();
            }
        }
    });
}

bool Notifier::isWanted() {
    return QSettings().value(setting, true).toBool();
}

void Notifier::setWanted(bool wanted) {
    QSettings().setValue(setting, wanted);
}

void Notifier::send(const Alarm& alarm) {
    const QDBusConnection bus = m_bus();
    if (!bus.isConnected()) {
        return;
    }
    auto* asked = new QDBusPendingCallWatcher(bus.asyncCall(callOf("GetCapabilities")), this);
    connect(asked, &QDBusPendingCallWatcher::finished, this, [asked, bus, alarm] {
        asked->deleteLater();
        const QDBusPendingReply<QStringList> abilities = *asked;
        if (abilities.isError()) {
            return;
        }
        // A title is always plain. A body is markup on some desktops, and may hold a value from a database.
        const QString body = abilities.value().contains("body-markup") ? alarm.detail.toHtmlEscaped() : alarm.detail;
        constexpr int desktopsOwnTimeout = -1;
        bus.send(callOf("Notify") << QString("Redoweave") << 0U << QString("dialog-warning") << alarm.title << body
                                  << QStringList() << QVariantMap() << desktopsOwnTimeout);
    });
}

} // namespace redoweave::ui
