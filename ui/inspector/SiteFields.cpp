#include "engine/spi/Transport.h"
#include "engine/topology/Sites.h"
#include "ui/inspector/Pages.h"
#include "ui/session/SiteStates.h"

#include <QCoreApplication>

namespace redoweave::ui {
namespace {

QString siteText(const Workspace& workspace, const std::string& written) {
    return statesOf(workspace.snapshot(), sitesWrittenAs(workspace.topology(), written)).text();
}

/// The distinct sites of the nodes, with placeholders unexpanded.
QStringList writtenSites(const Topology& topology) {
    return distinct(toQtList(topology.nodes, &NodeSpec::site));
}

/// A field of an optional bus. The bus is removed when all its fields have their defaults.
template <typename T>
FormField<T> busField(const SpecPath<std::optional<BusSpec>>& bus, const std::string& key, T BusSpec::*member) {
    const auto get = [member](const std::optional<BusSpec>& held) { return held.value_or(BusSpec()).*member; };
    const auto set = [member](std::optional<BusSpec>& held, const T& value) {
        BusSpec spec = held.value_or(BusSpec());
        spec.*member = value;
        held = spec == BusSpec() ? std::nullopt : std::optional(spec);
    };
    return bus.derivedField<T>(key, get, set);
}

void addBus(Form& form, const SpecPath<std::optional<BusSpec>>& bus, const QString& none) {
    const QStringList help = toQtList(
        transports(), [](const Transport* one) { return QCoreApplication::translate("Engine", one->urlHelp()); });
    form.addText(Text::tr("Servers"), busField(bus, "url", &BusSpec::url), {none, help.join(' ')});
    const auto isSet = [&form, bus] { return bus.valueIn(form.topology()).has_value(); };
    form.addSectionIf(isSet, [bus](Form& section) {
        section.addText(Text::tr("Credentials"), busField(bus, "credentials", &BusSpec::credentials),
                        {{}, Text::tr("A .creds file, or a file with USER:PASSWORD or a token.")});
        section.addText(Text::tr("Authority"), busField(bus, "ca", &BusSpec::ca),
                        {{}, Text::tr("A file with the certificates to trust.")});
        section.addText(Text::tr("Certificate"), busField(bus, "certificate", &BusSpec::certificate));
        section.addText(Text::tr("Private key"), busField(bus, "key", &BusSpec::key));
        section.addText(Text::tr("Name"), busField(bus, "name", &BusSpec::name),
                        {Text::tr("The file's name"), Text::tr("Keeps topologies on one bus apart.")});
        section.addCount(Text::tr("Replicas"), busField(bus, "replicas", &BusSpec::replicas),
                         Text::tr("How many servers of a cluster keep each stream."), {});
        section.addSize(Text::tr("Buffer"), busField(bus, "buffer", &BusSpec::buffer),
                        Text::tr("The most that the bus holds for one wire."));
    });
}

} // namespace

void addSite(Form& form, const std::string& node) {
    const FormField<std::string> site = specPath(&Topology::nodes, node).field("site", &NodeSpec::site);
    form.addText(Text::tr("Site"), site, {Text::tr("One machine"), Text::tr("The machine that runs it."), [&form] {
                                              return writtenSites(form.topology());
                                          }});
    form.addRemark([&form, site] { return siteText(form.workspace(), site.get(form.topology())); });
}

void addWireBus(Form& form, const std::string& propagation) {
    const SpecPath<PropagationSpec> wire = specPath(&Topology::propagations, propagation);
    const auto needsBus = [&form, wire] {
        const PropagationSpec spec = wire.valueIn(form.topology());
        return spec.bus || siteOf(form.topology(), spec.from) != siteOf(form.topology(), spec.to);
    };
    form.addSectionIf(needsBus, [wire](Form& section) {
        section.addHeading(Text::tr("A bus of its own"));
        addBus(section, wire.member("bus", &PropagationSpec::bus), Text::tr("The topology's"));
    });
}

void addSites(Form& form) {
    const auto outline = [&form] {
        return writtenSites(form.topology()).join('\n') + (form.topology().bus ? "\n" : "");
    };
    form.addSection(outline, [&form](Form& section) {
        section.addHeading(Text::tr("Sites and bus"));
        for (const QString& site : writtenSites(form.topology())) {
            section.addReading(site, [&form, site] { return siteText(form.workspace(), site.toStdString()); });
        }
        const SpecPath<std::optional<BusSpec>> bus{{}, "bus", [](Topology& topology) { return &topology.bus; }};
        addBus(section, bus, Text::tr("No bus"));
        if (form.topology().bus) {
            section.addNames(Text::tr("Operators"), busField(bus, "operators", &BusSpec::operators),
                             {Text::tr("None"),
                              Text::tr("The sites that may command the others, read their rows and deploy."),
                              [&form] { return toQtList(sitesOf(form.topology())); }});
        }
    });
}

} // namespace redoweave::ui
