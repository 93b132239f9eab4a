#include "app/demo/Demo.h"
#include "engine/platform/Signals.h"
#include "engine/platform/TemporaryFolder.h"
#include "ui/session/BackgroundEngine.h"
#include "ui/theme/Wording.h"
#include "ui/window/ExtensionList.h"
#include "ui/window/MainWindow.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QDir>
#include <QSettings>
#include <QSocketNotifier>

#include <cstdio>
#include <span>

using namespace redoweave;
using ui::Text;

namespace {

constexpr int wrongUsage = 2;

/// Runs the demo in a temporary folder, which the destructor removes.
struct TemporaryDemo {
    TemporaryFolder folder{QDir::tempPath().toStdString(), "redoweave-demo-"};
    Demo demo{folder.path()};
};

ui::RunningDemo makeDemo() {
    const auto running = std::make_shared<TemporaryDemo>();
    return {running->demo.topologyFile(), running};
}

/// Shows a window in the present language, in the place of any earlier one.
void renewWindow(std::unique_ptr<ui::MainWindow>& window, ui::Workspace& workspace) {
    auto next = std::make_unique<ui::MainWindow>(workspace, makeDemo);
    if (window) {
        next->takeOverFrom(*window);
    }
    QObject::connect(
        next.get(), &ui::MainWindow::languageChanged, &workspace,
        [&window, &workspace] { renewWindow(window, workspace); }, Qt::QueuedConnection);
    next->show();
    window = std::move(next);
}

/// Without a display, Qt would abort before it could say anything useful.
bool hasDisplay() {
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
}

int refuse(const QString& why) {
    std::fprintf(stderr, "redoweave: %s\n", qUtf8Printable(why));
    return wrongUsage;
}

int runInBackground(const QString& file, bool acceptsDeploy) {
    try {
        const ui::BackgroundEngine engine(std::filesystem::absolute(file.toStdString()), acceptsDeploy);
        return QCoreApplication::exec();
    } catch (const std::exception& exception) {
        return refuse(ui::noticeText(noticeOf(exception)));
    }
}

void declareOptions(QCommandLineParser& parser) {
    parser.setApplicationDescription(Text::tr("Designs, runs and monitors replication between databases.") + "\n" +
                                     Text::tr("Example: %1").arg("redoweave shop.toml --start"));
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("FILE", Text::tr("The topology to open."), "[FILE]");
    parser.addOptions({{"start", Text::tr("Starts replicating FILE at once.")},
                       {"demo", Text::tr("Runs the demo.")},
                       {"background", Text::tr("Replicates FILE as it last ran, with no window.")},
                       {"accept-deploy", Text::tr("With --background, lets operators deploy to this site.")},
                       {"lang", Text::tr("The language: en or zh_CN."), "LANGUAGE"}});
}

} // namespace

int main(int argc, char** argv) {
    const Descriptor endSignals = divertEndSignals();
    const std::unique_ptr<QCoreApplication> application =
        hasDisplay() && !contains(std::span(argv, static_cast<std::size_t>(argc)), std::string_view("--background"))
            ? std::make_unique<QApplication>(argc, argv)
            : std::make_unique<QCoreApplication>(argc, argv);
    QCoreApplication::setOrganizationName("redoweave");
    QCoreApplication::setApplicationName("redoweave");
    QGuiApplication::setDesktopFileName("redoweave");
    QCoreApplication::setApplicationVersion(REDOWEAVE_VERSION);

    // The options are read twice, so that their help is in the language that they ask for.
    QCommandLineParser early;
    declareOptions(early);
    early.parse(QCoreApplication::arguments());
    if (!early.isSet("lang")) {
        ui::installLanguage(QSettings().value(ui::languageSetting).toString());
    } else if (!ui::installLanguage(early.value("lang"))) {
        return refuse(Text::tr("There is no language \"%1\". Use en or zh_CN.").arg(early.value("lang")));
    }
    QCommandLineParser parser;
    declareOptions(parser);
    if (!parser.parse(QCoreApplication::arguments())) {
        return refuse(parser.errorText());
    }
    parser.process(*application);
    const QStringList files = parser.positionalArguments();
    if (files.size() > (parser.isSet("demo") ? 0 : 1)) {
        return refuse(Text::tr("Give one topology file or --demo, not more."));
    }
    if (parser.isSet("start") && files.isEmpty() && !parser.isSet("demo")) {
        return refuse(Text::tr("--start needs a topology file."));
    }
    QSocketNotifier ending(endSignals.get(), QSocketNotifier::Read);
    QObject::connect(&ending, &QSocketNotifier::activated, [] { QCoreApplication::exit(0); });
    const std::vector<Notice> unloaded = ui::loadChosenExtensions();
    if (parser.isSet("background")) {
        return files.isEmpty() ? refuse(Text::tr("--background needs a topology file."))
                               : runInBackground(files.constFirst(), parser.isSet("accept-deploy"));
    }
    if (!hasDisplay()) {
        return refuse(Text::tr("There is no display to open the window on. redoweave-cli works without one."));
    }

    ui::applyScheme(QSettings().value(ui::darkThemeSetting).toBool() ? ui::Scheme::Dark : ui::Scheme::Light);
    ui::Workspace workspace;
    std::unique_ptr<ui::MainWindow> window;
    renewWindow(window, workspace);
    if (parser.isSet("demo")) {
        window->files().runDemo();
    } else if (!files.isEmpty()) {
        window->open(files.constFirst(), parser.isSet("start"));
    }
    if (!unloaded.empty()) {
        (new ui::ExtensionList(workspace, window.get()))->show();
    }
    window->files().offerLostDraft();
    return QApplication::exec();
}
