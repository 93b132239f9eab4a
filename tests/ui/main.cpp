#include "tests/support/Suite.h"
#include "ui/theme/Theme.h"

#include <QApplication>
#include <QTemporaryDir>

int main(int argc, char** argv) {
    // Neither the tests nor the programs that they start may see the user's own settings or screen.
    const QTemporaryDir home;
    for (const char* variable : {"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"}) {
        qputenv(variable, home.path().toLocal8Bit());
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    qputenv("LC_ALL", "C.UTF-8");
    for (const char* variable : {"LANGUAGE", "QT_SCALE_FACTOR", "QT_QPA_PLATFORMTHEME", "WAYLAND_DISPLAY"}) {
        qunsetenv(variable);
    }
    const QApplication application(argc, argv);
    QCoreApplication::setOrganizationName("redoweave-tests");
    redoweave::ui::applyScheme(redoweave::ui::Scheme::Light);
    return redoweave::test::runSuites(argc, argv);
}
