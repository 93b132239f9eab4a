#pragma once

#include "ui/session/AlarmDetector.h"

#include <QDBusConnection>
#include <QObject>

namespace redoweave::ui {

class Workspace;

/// Sends a workspace's alarms as desktop notifications, through org.freedesktop.Notifications. It never blocks on the
/// desktop's reply, and does nothing if there is no desktop. The Workspace must outlive it.
class Notifier final : public QObject {
    Q_OBJECT

public:
    /// Returns the D-Bus connection. Not called before the first alarm.
    using Bus = std::function<QDBusConnection()>;

    Notifier(Workspace& workspace, Bus bus, QObject* parent = nullptr);

    /// Whether the user wants notifications, as saved in QSettings.
    static bool isWanted();
    static void setWanted(bool wanted);

signals:
    void raised();

private:
    void send(const Alarm& alarm);

    Bus m_bus;
    AlarmDetector m_alarms;
};

} // namespace redoweave::ui
