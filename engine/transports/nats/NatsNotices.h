#pragma once

#include "engine/base/Notice.h"

/// What the NATS transport says to the user.
namespace redoweave::notices {

inline constexpr const char* natsUrlHelp =
    QT_TRANSLATE_NOOP("Engine", "NATS servers with JetStream, with commas between, such as tls://bus.example:4222.");

inline const NoticeKind busUnreachable{
    "bus_unreachable", Nature::Transient, QT_TRANSLATE_NOOP("Engine", "The bus at %1 cannot be used: %2."),
    QT_TRANSLATE_NOOP("Engine",
                      "Check that NATS runs there with JetStream, and the network; the work then goes on by itself.")};
inline const NoticeKind busRefused{
    "bus_refused", Nature::Transient, QT_TRANSLATE_NOOP("Engine", "The bus at %1 refused this site: %2."),
    QT_TRANSLATE_NOOP("Engine", "Check the credentials and certificates, and their permissions on the server.")};
inline const NoticeKind frameRefused{
    "frame_refused", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine",
                      "A damaged or oversized frame from site \"%1\" was passed over. What it held is sent again.")};

} // namespace redoweave::notices
