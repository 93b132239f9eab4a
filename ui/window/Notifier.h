#pragma once

#include "ui/session/Alarms.h"

#include <QDBusConnection>
#include <QObject>

namespace redoweave::ui {

class Workspace;

/// Raises each of a workspace's alarms on the desktop, through org.freedesktop.Notifications. It never waits for the
/// desktop, and does nothing where there is none.
class Notifier final : public QObject {
    Q_OBJECT

public:
    /// Gives the connection to the desktop. It is first called when there is something to say.
    using Bus = std::function<QDBusConnection()>;

    Notifier(Workspace& workspace, Bus bus, QObject* parent = nullptr);

    /// The user's choice, which is remembered.
    static bool isWanted();
    static void setWanted(bool wanted);

signals:
    void raised();

private:
    void send(const Alarm& alarm);

    Bus m_bus;
    Alarms m_alarms;
};

} // namespace redoweave::ui
