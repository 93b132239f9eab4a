#pragma once

#include "engine/base/notices/Sites.h"

/// What the NATS transport says to the user.
namespace redoweave::notices {

inline constexpr const char* natsUrlHelp =
    QT_TRANSLATE_NOOP("Engine", "NATS servers with JetStream, with commas between, such as tls://bus.example:4222.");

inline const NoticeKind busUnreachable{
    "bus_unreachable", Nature::Transient, QT_TRANSLATE_NOOP("Engine", "The bus at %1 cannot be used: %2."),
    QT_TRANSLATE_NOOP("Engine",
                      "Check that NATS runs there with JetStream, and the network; the work then goes on by itself.")};
inline const NoticeKind busLost{"bus_lost", Nature::Transient,
                                QT_TRANSLATE_NOOP("Engine", "The connection to the bus at %1 was lost."),
                                QT_TRANSLATE_NOOP("Engine", "The work goes on where it stopped once the bus is back.")};
inline const NoticeKind jetStreamSilent{
    "jetstream_silent", Nature::Transient, QT_TRANSLATE_NOOP("Engine", "JetStream does not answer on the bus at %1."),
    QT_TRANSLATE_NOOP("Engine", "Check that the servers have it switched on, and that most of a cluster runs.")};
inline const NoticeKind streamOutOfReach{
    "stream_out_of_reach", Nature::Transient,
    QT_TRANSLATE_NOOP("Engine", "The bus at %1 passes nothing to the stream that site \"%2\" has made."),
    QT_TRANSLATE_NOOP("Engine", "If this site has just been enrolled, restart the bus's server.")};
inline const NoticeKind streamUnchanged{
    "stream_unchanged", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Its stream on the bus keeps its old buffer and replicas: %1."),
    QT_TRANSLATE_NOOP("Engine", "Give the bus more room, or run enroll again.")};
inline const NoticeKind frameRefused{
    "frame_refused", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine",
                      "A damaged or oversized frame from site \"%1\" was passed over. What it held is sent again.")};

} // namespace redoweave::notices
