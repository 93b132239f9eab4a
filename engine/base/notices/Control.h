#pragma once

#include "engine/base/Notice.h"

/// Notices about reaching a running engine.
namespace redoweave::notices {

inline const NoticeKind engineRunning{"engine_running", Nature::Lasting,
                                      QT_TRANSLATE_NOOP("Engine", "Another engine is already running %1."),
                                      QT_TRANSLATE_NOOP("Engine", "Use that one, or stop it first.")};
inline const NoticeKind engineLost{"engine_lost", Nature::Transient,
                                   QT_TRANSLATE_NOOP("Engine", "The engine that was running %1 has stopped."),
                                   QT_TRANSLATE_NOOP("Engine", "Start it again.")};
inline const NoticeKind engineSilent{
    "engine_silent", Nature::Transient, QT_TRANSLATE_NOOP("Engine", "The engine that runs %1 does not answer."),
    QT_TRANSLATE_NOOP("Engine", "If its process is suspended, let it continue; otherwise end it and start it again.")};
inline const NoticeKind controlDamaged{
    "control_damaged", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "A message on the control socket could not be understood."),
    QT_TRANSLATE_NOOP("Engine", "Use the same release of Redoweave for the engine and its clients.")};

} // namespace redoweave::notices
