#pragma once

#include "engine/base/Notice.h"

/// Notices about sites, the bus between them, and alerts.
namespace redoweave::notices {

inline const NoticeKind noSuchSite{"no_such_site", Nature::Input,
                                   QT_TRANSLATE_NOOP("Engine", "No node is on site \"%1\"."),
                                   QT_TRANSLATE_NOOP("Engine", "The sites are: %2.")};
inline const NoticeKind siteMissing{
    "site_missing", Nature::Input, QT_TRANSLATE_NOOP("Engine", "Node \"%1\" has no site, though other nodes have one."),
    QT_TRANSLATE_NOOP("Engine", "Give it the site of the machine that is to run it.")};
inline const NoticeKind busMissing{
    "bus_missing", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "\"%1\" leads from site \"%2\" to site \"%3\", and has no bus."),
    QT_TRANSLATE_NOOP("Engine", "Add a [bus] section with the url of its servers.")};
inline const NoticeKind busExpected{"bus_expected", Nature::Input,
                                    QT_TRANSLATE_NOOP("Engine", "\"%1\" takes a table with a url, not %2."),
                                    QT_TRANSLATE_NOOP("Engine", "Write it as in { url = \"10.0.0.5:4222\" }.")};
inline const NoticeKind busUrlWrong{
    "bus_url_wrong", Nature::Input, QT_TRANSLATE_NOOP("Engine", "The url of a bus cannot be \"%1\"."),
    QT_TRANSLATE_NOOP("Engine",
                      "Write one or more like \"10.0.0.5:4222\" or \"tls://bus.example:4222\", with commas between.")};
inline const NoticeKind busReplicasWrong{"bus_replicas_wrong", Nature::Input,
                                         QT_TRANSLATE_NOOP("Engine", "A bus keeps from 1 to 5 replicas, not %1.")};
inline const NoticeKind busKeyAlone{
    "bus_key_alone", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "A bus needs both \"certificate\" and \"key\", or neither.")};
inline const NoticeKind busRefused{
    "bus_refused", Nature::Transient, QT_TRANSLATE_NOOP("Engine", "The bus at %1 refused this site: %2."),
    QT_TRANSLATE_NOOP("Engine", "Check the credentials and certificates, and their permissions on the server.")};
inline const NoticeKind busFull{
    "bus_full", Nature::Transient, QT_TRANSLATE_NOOP("Engine", "The bus at %1 has no room for more of \"%2\"."),
    QT_TRANSLATE_NOOP("Engine", "Let the far site take what is there, or give the bus more storage.")};
inline const NoticeKind siteSilent{
    "site_silent", Nature::Transient, QT_TRANSLATE_NOOP("Engine", "Site \"%1\" has been unreachable since %2."),
    QT_TRANSLATE_NOOP("Engine", "Start its engine, or check its way to the bus. Nothing is lost meanwhile.")};
inline const NoticeKind sitesDisagree{
    "sites_disagree", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Sites \"%2\" and \"%3\" have different topologies for \"%1\"."),
    QT_TRANSLATE_NOOP("Engine", "Give both the same file, and reload them.")};
inline const NoticeKind siteTooNew{
    "site_too_new", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Site \"%1\" sends format %2, and this release of Redoweave reads up to format %3."),
    QT_TRANSLATE_NOOP("Engine", "Upgrade Redoweave here.")};
inline const NoticeKind siteTooOld{
    "site_too_old", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Site \"%1\" sends format %2, and this release of Redoweave needs format %3."),
    QT_TRANSLATE_NOOP("Engine", "Upgrade Redoweave there. Nothing is lost meanwhile.")};
inline const NoticeKind streamOfAnother{
    "stream_of_another", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The changes from \"%1\" claim to be another origin's, and are not applied."),
    QT_TRANSLATE_NOOP("Engine", "That site's state has been tampered with. Remove it there, and ask for a copy.")};
inline const NoticeKind siteRunsTwice{
    "site_runs_twice", Nature::Remark, QT_TRANSLATE_NOOP("Engine", "Another engine on this bus also runs site \"%1\"."),
    QT_TRANSLATE_NOOP("Engine",
                      "Stop one of them. If they belong to different topologies, give each bus section a name.")};
inline const NoticeKind onOtherSite{"on_other_site", Nature::Input,
                                    QT_TRANSLATE_NOOP("Engine", "\"%1\" is on site \"%2\"."),
                                    QT_TRANSLATE_NOOP("Engine", "Run this command there.")};
inline const NoticeKind siteDidNotAnswer{
    "site_did_not_answer", Nature::Transient, QT_TRANSLATE_NOOP("Engine", "Site \"%1\" did not answer."),
    QT_TRANSLATE_NOOP("Engine", "See whether it is reachable, and whether this site may send it commands.")};
inline const NoticeKind answerTooLarge{
    "answer_too_large", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The answer of site \"%1\" is too large for the bus."),
    QT_TRANSLATE_NOOP("Engine", "Run this command there.")};
inline const NoticeKind notOperator{
    "not_operator", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Site \"%1\" is no operator, so it may not command other sites or read their rows."),
    QT_TRANSLATE_NOOP("Engine", "Run this at the site concerned, or at one that operators under [bus] names.")};
inline const NoticeKind siteUnknownThere{"site_unknown_there", Nature::Lasting,
                                         QT_TRANSLATE_NOOP("Engine", "The topology at site \"%1\" has no site \"%2\"."),
                                         QT_TRANSLATE_NOOP("Engine", "Give both the same file, and reload them.")};
inline const NoticeKind operatorUnknown{"operator_unknown", Nature::Remark,
                                        QT_TRANSLATE_NOOP("Engine", "The operator \"%1\" is no site of this topology."),
                                        QT_TRANSLATE_NOOP("Engine", "The sites are: %2.")};
inline const NoticeKind operatorsOfWire{"operators_of_wire", Nature::Input,
                                        QT_TRANSLATE_NOOP("Engine", "A wire's own bus has no operators."),
                                        QT_TRANSLATE_NOOP("Engine", "Name them under [bus].")};
inline const NoticeKind lagAlert{"lag_alert", Nature::Remark, QT_TRANSLATE_NOOP("Engine", "Its lag is over %1.")};
inline const NoticeKind backlogAlert{"backlog_alert", Nature::Remark,
                                     QT_TRANSLATE_NOOP("Engine", "Its backlog is over %1 messages.")};
inline const NoticeKind stalenessAlert{"staleness_alert", Nature::Remark,
                                       QT_TRANSLATE_NOOP("Engine", "What it shows of \"%1\" is older than %2.")};
inline const NoticeKind errorsAlert{
    "errors_alert", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "It has more than %1 transactions in its error queue.")};
inline const NoticeKind alertsEnded{"alerts_ended", Nature::Remark,
                                    QT_TRANSLATE_NOOP("Engine", "It is back within its thresholds.")};
inline const NoticeKind holdEnded{
    "hold_ended", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine",
                      "\"%1\" has been away for longer than its max_hold, so changes are no longer kept for it."),
    QT_TRANSLATE_NOOP("Engine", "It needs a new copy when it comes back.")};
inline const NoticeKind metricsRefused{
    "metrics_refused", Nature::Lasting, QT_TRANSLATE_NOOP("Engine", "Metrics cannot be served at %1."),
    QT_TRANSLATE_NOOP("Engine", "Choose a free port on an address of this machine.")};

inline const NoticeKind deployNotAccepted{
    "deploy_not_accepted", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Site \"%1\" does not accept a topology over the bus."),
    QT_TRANSLATE_NOOP("Engine", "Start its engine with --accept-deploy, or copy the file there.")};
inline const NoticeKind deployDropsIdentity{
    "deploy_drops_identity", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The file names no certificate, and site \"%1\" needs one for its bus."),
    QT_TRANSLATE_NOOP("Engine", "Keep the keys ca, certificate and key that enroll added to the bus.")};
inline const NoticeKind noSiteRunning{"no_site_running", Nature::Lasting,
                                      QT_TRANSLATE_NOOP("Engine", "No engine runs a site of this topology here."),
                                      QT_TRANSLATE_NOOP("Engine", "Start one with run --site.")};

inline const NoticeKind nothingToEnroll{
    "nothing_to_enroll", Nature::Input, QT_TRANSLATE_NOOP("Engine", "This topology has no sites with a bus."),
    QT_TRANSLATE_NOOP("Engine", "Give each node a site, and add a [bus] section with the url of its servers.")};
inline const NoticeKind siteIsNoFolder{
    "site_is_no_folder", Nature::Input, QT_TRANSLATE_NOOP("Engine", "Site \"%1\" cannot have a folder of its name."),
    QT_TRANSLATE_NOOP("Engine", "Give it a name that has no slash, begins with no dot, and is not \"bus\".")};
inline const NoticeKind folderOfOtherFleet{
    "folder_of_other_fleet", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "%1 holds a fleet that has none of this topology's sites."),
    QT_TRANSLATE_NOOP("Engine", "Choose another folder.")};
inline const NoticeKind enrolledSitesMissing{
    "enrolled_sites_missing", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "The topology lacks sites that are enrolled: %1."),
    QT_TRANSLATE_NOOP("Engine", "Enroll the fleet's present file. If they have left, revoke them: enroll --revoke.")};
inline const NoticeKind certificateFailed{
    "certificate_failed", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The certificate or key %1 cannot be read or made: %2."),
    QT_TRANSLATE_NOOP("Engine", "Restore the folder from a backup, or enroll all sites in a new one.")};
inline const NoticeKind siteRevoked{
    "site_revoked", Nature::Remark, QT_TRANSLATE_NOOP("Engine", "The identity of site \"%1\" is revoked in %2."),
    QT_TRANSLATE_NOOP("Engine", "Give that file to the bus's servers, and have them reload it.")};
inline const NoticeKind siteNotRevoked{
    "site_not_revoked", Nature::Remark, QT_TRANSLATE_NOOP("Engine", "The bus still lets site \"%1\" in."),
    QT_TRANSLATE_NOOP("Engine",
                      "Run enroll --revoke with this file where the fleet's folder is, or take the site's identity "
                      "out of the servers' configuration.")};
inline const NoticeKind busBufferSmall{"bus_buffer_small", Nature::Input,
                                       QT_TRANSLATE_NOOP("Engine", "The buffer of a bus must be 64KB or more.")};
inline const NoticeKind busFileMissing{"bus_file_missing", Nature::Input,
                                       QT_TRANSLATE_NOOP("Engine", "The bus needs %1, which cannot be read.")};

inline const NoticeKind metricsPlaceWrong{
    "metrics_place_wrong", Nature::Input, QT_TRANSLATE_NOOP("Engine", "Metrics cannot be served at \"%1\"."),
    QT_TRANSLATE_NOOP("Engine", "Give a port, such as 9464, or an address and a port, such as 10.0.0.5:9464.")};

} // namespace redoweave::notices
