#include "engine/runtime/enroll/CertificateAuthority.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/Lists.h"
#include "engine/base/notices/Sites.h"
#include "engine/topology/Spelling.h"

#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

namespace redoweave {
namespace {

template <typename T, auto Free>
struct Freer {
    void operator()(T* object) const { Free(object); }
};
using Certificate = std::unique_ptr<X509, Freer<X509, X509_free>>;
using Key = std::unique_ptr<EVP_PKEY, Freer<EVP_PKEY, EVP_PKEY_free>>;
using Buffer = std::unique_ptr<BIO, Freer<BIO, BIO_free>>;
using Extensions = std::vector<std::pair<int, std::string>>;

void require(bool succeeded, const std::string& what) {
    if (!succeeded) {
        const char* reason = ERR_reason_error_string(ERR_peek_last_error());
        ERR_clear_error();
        throw Error(notices::certificateFailed(what, reason != nullptr ? reason : "OpenSSL"));
    }
}

Buffer bufferOver(const std::string& text) {
    return Buffer(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())));
}

std::string textIn(const Buffer& buffer) {
    std::string text(BIO_ctrl_pending(buffer.get()), '\0');
    BIO_read(buffer.get(), text.data(), static_cast<int>(text.size()));
    return text;
}

Certificate parsed(const std::string& pem, const std::filesystem::path& place) {
    Certificate certificate(PEM_read_bio_X509(bufferOver(pem).get(), nullptr, nullptr, nullptr));
    require(certificate != nullptr, place);
    return certificate;
}

bool isAddress(const std::string& host) {
    const std::unique_ptr<ASN1_OCTET_STRING, Freer<ASN1_OCTET_STRING, ASN1_OCTET_STRING_free>> address(
        a2i_IPADDRESS(host.c_str()));
    return address != nullptr;
}

} // namespace

struct CertificateAuthority::Pair {
    Certificate certificate;
    Key key;

    /// A new key, and a certificate for it that `issuer` signs, or else the key itself.
    static Pair issue(const std::string& commonName, const Extensions& extensions, const Pair* issuer) {
        Pair made{Certificate(X509_new()), Key(EVP_EC_gen("P-256"))};
        require(made.certificate && made.key, commonName);
        issuer = issuer != nullptr ? issuer : &made;
        X509* certificate = made.certificate.get();
        constexpr int year = 365; // It begins a year ago, for a device whose clock is slow.
        require(X509_set_version(certificate, X509_VERSION_3) == 1 &&
                    ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), randomId()) == 1 &&
                    X509_time_adj_ex(X509_getm_notBefore(certificate), -year, 0, nullptr) != nullptr &&
                    X509_time_adj_ex(X509_getm_notAfter(certificate), 30 * year, 0, nullptr) != nullptr &&
                    X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_UTF8,
                                               reinterpret_cast<const unsigned char*>(commonName.c_str()), -1, -1,
                                               0) == 1 &&
                    X509_set_issuer_name(certificate, X509_get_subject_name(issuer->certificate.get())) == 1 &&
                    X509_set_pubkey(certificate, made.key.get()) == 1,
                commonName);
        X509V3_CTX context{};
        X509V3_set_ctx(&context, issuer->certificate.get(), certificate, nullptr, nullptr, 0);
        for (const auto& [kind, value] : concatenated(
                 {{NID_subject_key_identifier, "hash"}, {NID_authority_key_identifier, "keyid"}}, extensions)) {
            const std::unique_ptr<X509_EXTENSION, Freer<X509_EXTENSION, X509_EXTENSION_free>> extension(
                X509V3_EXT_conf_nid(nullptr, &context, kind, value.c_str()));
            require(extension && X509_add_ext(certificate, extension.get(), -1) == 1, commonName);
        }
        require(X509_sign(certificate, issuer->key.get(), EVP_sha256()) > 0, commonName);
        return made;
    }

    [[nodiscard]] Credentials inPem() const {
        const Buffer open(BIO_new(BIO_s_mem()));
        const Buffer secret(BIO_new(BIO_s_mem()));
        require(PEM_write_bio_X509(open.get(), certificate.get()) == 1 &&
                    PEM_write_bio_PrivateKey(secret.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr) == 1,
                "PEM");
        return {textIn(open), textIn(secret)};
    }
};

CertificateAuthority::CertificateAuthority()
    : m_own(std::make_unique<Pair>(Pair::issue(
          fmt::format("Redoweave fleet {:x}", randomId()),
          {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"}, {NID_key_usage, "critical,keyCertSign"}}, nullptr))) {
}

CertificateAuthority::CertificateAuthority(const Credentials& stored, const std::filesystem::path& place)
    : m_own(std::make_unique<Pair>()) {
    m_own->certificate = parsed(stored.certificate, place);
    m_own->key.reset(PEM_read_bio_PrivateKey(bufferOver(stored.key).get(), nullptr, nullptr, nullptr));
    require(m_own->key && X509_check_private_key(m_own->certificate.get(), m_own->key.get()) == 1, place);
}

CertificateAuthority::~CertificateAuthority() = default;

Credentials CertificateAuthority::own() const {
    return m_own->inPem();
}

/// An address is listed as a name too, since some client libraries look only among the names.
Credentials CertificateAuthority::issueForServer(const std::vector<std::string>& hosts) const {
    const auto names =
        mapEach(hosts, [](const std::string& host) { return "DNS:" + host + (isAddress(host) ? ",IP:" + host : ""); });
    return Pair::issue("Redoweave bus",
                       {{NID_key_usage, "critical,digitalSignature"},
                        {NID_ext_key_usage, "serverAuth"},
                        {NID_subject_alt_name, joined(names, ",")}},
                       m_own.get())
        .inPem();
}

Credentials CertificateAuthority::issueForClient(const std::string& commonName) const {
    return Pair::issue(commonName, {{NID_key_usage, "critical,digitalSignature"}, {NID_ext_key_usage, "clientAuth"}},
                       m_own.get())
        .inPem();
}

std::string commonNameIn(const std::string& certificate, const std::filesystem::path& place) {
    std::array<char, 128> name{};
    require(X509_NAME_get_text_by_NID(X509_get_subject_name(parsed(certificate, place).get()), NID_commonName,
                                      name.data(), name.size()) > 0,
            place);
    return name.data();
}

bool isValidFor(const std::string& certificate, const std::vector<std::string>& hosts,
                const std::filesystem::path& place) {
    const Certificate read = parsed(certificate, place);
    return std::ranges::all_of(hosts, [&](const std::string& host) {
        return X509_check_host(read.get(), host.data(), host.size(), 0, nullptr) == 1;
    });
}

} // namespace redoweave
