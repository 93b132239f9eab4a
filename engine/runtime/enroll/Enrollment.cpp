// FOLDER/bus/authority/ is the record of a fleet: the authority's key, and each site's certificate as SITE.pem, which
// becomes SITE.revoked. The sites' own folders may have been moved away. A site counts as enrolled once it is in the
// record, so that is written after its folder, and the server's configuration last.

#include "engine/runtime/enroll/Enrollment.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/notices/Sites.h"
#include "engine/platform/File.h"
#include "engine/runtime/enroll/CertificateAuthority.h"
#include "engine/runtime/fleet/SiteAccess.h"
#include "engine/runtime/wiring/SiteWiring.h"
#include "engine/spi/Transport.h"
#include "engine/topology/Sites.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/StateFolder.h"
#include "engine/topology/StoredNames.h"
#include "engine/topology/file/TopologyFile.h"

#include <fmt/core.h>

namespace redoweave {
namespace {

namespace fs = std::filesystem;

constexpr const char* busFolder = "bus";
constexpr const char* siteCertificate = "site.pem";
constexpr const char* siteKey = "site.key";

/// The file is for its owner alone from the start, since replaceFile() keeps the permissions that it finds.
void writePrivately(const fs::path& file, std::string_view bytes) {
    createPrivateFolder(file.parent_path());
    const File created(file, File::Mode::Create);
    fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
    replaceFile(file, bytes);
}

/// An empty file is one that writePrivately() had only begun.
bool isWritten(const fs::path& file) {
    return fs::exists(file) && !fs::is_empty(file);
}

fs::path pointerOf(fs::path topologyFile) {
    return topologyFile.replace_extension(".enrolled");
}

std::vector<BusSpec*> busesIn(Topology& topology) {
    std::vector<BusSpec*> buses;
    if (topology.bus) {
        buses.push_back(&*topology.bus);
    }
    for (PropagationSpec& wire : topology.propagations) {
        if (wire.bus) {
            buses.push_back(&*wire.bus);
        }
    }
    return buses;
}

class Fleet {
public:
    Fleet(Topology written, const fs::path& folder)
        : m_written(std::move(written)), m_folder(fs::absolute(folder).lexically_normal()), m_bus(m_folder / busFolder),
          m_record(m_bus / "authority"), m_sites(sitesOf(m_written)) {
        if (!spansMachines(m_written)) {
            throw Error(notices::nothingToEnroll());
        }
        for (const BusSpec* bus : busesIn(m_written)) {
            m_buses.push_back(resolved(m_written, *bus));
            appendAllOnce(m_hosts, transportOf(*bus).hostsOf(*bus));
        }
    }

    EnrollReport enroll(const std::vector<std::string>& named, bool revokes) {
        for (const std::string& site : concatenated(named, m_written.bus.value_or(BusSpec()).operators)) {
            if (!contains(m_sites, site)) {
                throw Error(notices::noSuchSite(site, joined(m_sites)));
            }
        }
        for (const std::string& site : m_sites) {
            if (site == busFolder || site.starts_with('.') ||
                site.find_first_of(std::string("/\0", 2)) != std::string::npos) {
                throw Error(notices::siteIsNoFolder(site));
            }
        }
        const std::vector<fs::path> gone = recordsOfOthers();
        if (!gone.empty() &&
            std::ranges::none_of(m_sites, [&](const auto& site) { return isWritten(recordOf(site)); })) {
            throw Error(notices::folderOfOtherFleet(m_folder));
        }
        const std::vector<std::string> others =
            mapEach(gone, [](const fs::path& file) { return file.stem().string(); });
        if (!others.empty() && !revokes) {
            throw Error(notices::enrolledSitesMissing(joined(others)));
        }
        const std::unique_ptr<CertificateAuthority> authority = openAuthority();
        EnrollReport report{.changesServer = certifyServer(*authority), .revoked = others};
        for (const std::string& site : m_sites) {
            const bool barred = fs::exists(recordOf(site).replace_extension(".revoked"));
            if (isWritten(recordOf(site))) {
                report.kept.push_back(site);
            } else if (named.empty() ? !barred : contains(named, site)) {
                addSite(site, *authority);
                report.added.push_back(site);
            } else if (barred) {
                report.barred.push_back(site);
            }
        }
        for (const fs::path& record : gone) {
            revoke(record);
        }
        if (fs::exists(stateFolderOf(m_written.file))) { // A site runs from this file, and may retire others.
            writePrivately(pointerOf(m_written.file), m_folder.string());
        }
        report.configuration = configuration();
        report.changesServer = configureServer() || report.changesServer;
        return report;
    }

    /// Returns whether the site had an identity. configureServer() puts it into effect.
    bool revoke(const std::string& site) { return isWritten(recordOf(site)) && revoke(recordOf(site)); }

    /// Returns whether it has replaced another configuration.
    bool configureServer() {
        const Topology topology = asStored(m_written);
        const Wiring wiring(topology);
        const SiteAccess access(topology, wiring.routes);
        BusPlan plan{m_buses};
        for (const std::string& site : m_sites) {
            if (isWritten(recordOf(site))) {
                plan.sites[site].identity = commonNameIn(readFile(recordOf(site)), recordOf(site));
            }
        }
        for (const auto& [one, other] : access.pairs()) {
            for (std::string from = one; const std::optional<SiteAccess::Hop> hop = access.hop(from, other);) {
                if (plan.sites.contains(from) && plan.sites.contains(hop->site)) {
                    plan.sites[from].peers.insert(hop->site);
                }
                if (from = hop->site; from == other) {
                    break;
                }
            }
        }
        for (const PropagationSpec& wire : topology.propagations) {
            if (busOf(topology, wire) != nullptr) {
                plan.links.push_back(siteLinkPlanOf(wiring, topology, wire));
            }
        }
        const std::string text = transportOf(m_buses.front()).configurationOf(plan);
        const bool replaces = isWritten(configuration()) && readFile(configuration()) != text;
        writePrivately(configuration(), text);
        return replaces;
    }

    [[nodiscard]] fs::path configuration() const { return m_bus / transportOf(m_buses.front()).configurationFile(); }

private:
    [[nodiscard]] fs::path recordOf(const std::string& site) const { return m_record / (site + ".pem"); }

    static bool revoke(const fs::path& record) {
        fs::rename(record, fs::path(record).replace_extension(".revoked"));
        syncFolder(record.parent_path());
        return true;
    }

    [[nodiscard]] std::vector<fs::path> recordsOfOthers() const {
        const std::set<std::string> own(m_sites.begin(), m_sites.end());
        return allWhere(entriesOf(m_record),
                        [&](const fs::path& file) { return file.extension() == ".pem" && !own.contains(file.stem()); });
    }

    /// The certificate is written last, so a key without one has signed nothing.
    [[nodiscard]] std::unique_ptr<CertificateAuthority> openAuthority() const {
        const fs::path certificate = m_bus / BusPlan::authorityFile;
        const fs::path key = m_record / "ca.key";
        if (isWritten(certificate) || entriesOf(m_record).size() > 1) {
            return std::make_unique<CertificateAuthority>(Credentials{readFile(certificate), readFile(key)}, key);
        }
        auto authority = std::make_unique<CertificateAuthority>();
        writePrivately(key, authority->own().key);
        writePrivately(certificate, authority->own().certificate);
        return authority;
    }

    /// Returns whether it has replaced another certificate.
    [[nodiscard]] bool certifyServer(const CertificateAuthority& authority) const {
        const fs::path certificate = m_bus / BusPlan::certificateFile;
        const bool had = isWritten(certificate);
        if (had && isValidFor(readFile(certificate), m_hosts, certificate)) {
            return false;
        }
        const Credentials server = authority.issueForServer(m_hosts);
        fs::remove(certificate);
        writePrivately(m_bus / BusPlan::keyFile, server.key);
        writePrivately(certificate, server.certificate);
        return had;
    }

    /// The identity has a random part, so that a revoked key stays useless when its site's name is used again.
    void addSite(const std::string& site, const CertificateAuthority& authority) {
        std::string name = site.substr(0, 40);
        std::ranges::replace_if(
            name, [](char c) { return static_cast<unsigned char>(c) >= 0x80 || std::isalnum(c) == 0; }, '-');
        const Credentials own = authority.issueForClient(fmt::format("{}-{:016x}", name, randomId()));
        const fs::path file = m_folder / site / m_written.file.filename();
        writePrivately(m_folder / site / siteKey, own.key);
        writePrivately(m_folder / site / siteCertificate, own.certificate);
        writePrivately(m_folder / site / BusPlan::authorityFile, authority.own().certificate);
        if (m_text.empty()) {
            writePrivately(file, readFile(m_written.file));
            saveTopology(withIdentity(file));
            m_text = readFile(file);
        } else {
            writePrivately(file, m_text);
        }
        if (isOperator(m_written, site)) {
            writePrivately(pointerOf(file), m_folder.string());
        }
        writePrivately(recordOf(site), own.certificate);
    }

    /// The files have the same names at every site, so that one topology can be deployed to all. The bus is named,
    /// since its permissions must still fit when the file is installed under another name.
    [[nodiscard]] Topology withIdentity(const fs::path& file) const {
        Topology topology = m_written;
        topology.file = file;
        for (BusSpec* bus : busesIn(topology)) {
            bus->name = resolved(m_written, *bus).name;
            bus->url = bus->url.find('@') == std::string::npos ? bus->url : shownUrl(*bus);
            bus->credentials.clear();
            bus->ca = BusPlan::authorityFile;
            bus->certificate = siteCertificate;
            bus->key = siteKey;
        }
        return topology;
    }

    Topology m_written;
    fs::path m_folder;
    fs::path m_bus;
    fs::path m_record;
    std::vector<std::string> m_sites;
    std::vector<BusSpec> m_buses;
    std::vector<std::string> m_hosts;
    std::string m_text; ///< Of the sites' topology file, once it has been made.
};

} // namespace

EnrollReport enroll(const Topology& written, const fs::path& folder, const std::vector<std::string>& sites,
                    bool revokes) {
    try {
        return Fleet(written, folder).enroll(sites, revokes);
    } catch (const fs::filesystem_error& error) {
        throw Error(noticeOf(error));
    }
}

std::optional<fs::path> enrollmentOf(const fs::path& topologyFile) {
    const fs::path folder = isWritten(pointerOf(topologyFile)) ? readFile(pointerOf(topologyFile)) : "";
    return !folder.empty() && isWritten(folder / busFolder / "authority/ca.key") ? std::optional(folder) : std::nullopt;
}

std::vector<Notice> revokeRetiredSites(const Topology& before) {
    Topology after = readTopology(before.file).topology;
    const std::vector<std::string> staying = sitesOf(after);
    const std::vector<std::string> gone =
        allWhere(sitesOf(before), [&](const std::string& site) { return !contains(staying, site); });
    const auto hasIdentity = [](const BusSpec* bus) { return !bus->certificate.empty(); };
    if (gone.empty() || std::ranges::none_of(busesIn(after), hasIdentity)) {
        return {};
    }
    std::vector<Notice> said;
    try {
        if (const std::optional<fs::path> folder = enrollmentOf(before.file)) {
            Fleet fleet(after, *folder);
            std::ranges::for_each(gone, [&](const std::string& site) { fleet.revoke(site); });
            fleet.configureServer();
            return mapEach(gone, [&](const auto& site) { return notices::siteRevoked(site, fleet.configuration()); });
        }
    } catch (const std::exception& exception) {
        said.push_back(noticeOf(exception));
    }
    return concatenated(said, mapEach(gone, [](const std::string& site) { return notices::siteNotRevoked(site); }));
}

} // namespace redoweave
