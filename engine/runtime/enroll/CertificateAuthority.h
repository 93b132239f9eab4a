#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace redoweave {

/// A certificate and its private key, in PEM.
struct Credentials {
    std::string certificate;
    std::string key;
};

/// A fleet's own certificate authority, through OpenSSL. Keys are P-256. Certificates are valid for 30 years, since a
/// site may be out of reach for long; the bus's configuration revokes them. Used by one thread. Throws Error.
class CertificateAuthority {
public:
    /// Makes a new one.
    CertificateAuthority();
    /// Reads the one that own() gave. `place` names it in errors.
    CertificateAuthority(const Credentials& stored, const std::filesystem::path& place);
    ~CertificateAuthority();
    CertificateAuthority(const CertificateAuthority&) = delete;
    CertificateAuthority& operator=(const CertificateAuthority&) = delete;

    [[nodiscard]] Credentials own() const;
    /// For a server that is reached by these names or addresses. It cannot serve as a client's.
    [[nodiscard]] Credentials issueForServer(const std::vector<std::string>& hosts) const;
    /// For a client, whose subject is `commonName` alone. It cannot serve as a server's.
    [[nodiscard]] Credentials issueForClient(const std::string& commonName) const;

private:
    struct Pair;
    std::unique_ptr<Pair> m_own;
};

/// Both take a certificate in PEM, and `place` to name it in errors.
std::string commonNameIn(const std::string& certificate, const std::filesystem::path& place);
bool isValidFor(const std::string& certificate, const std::vector<std::string>& hosts,
                const std::filesystem::path& place);

} // namespace redoweave
