package dev.iagent.model.proxy;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateEncodingException;
import java.security.cert.CertificateFactory;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.security.auth.x500.X500Principal;

/**
 * A certificate authority that lasts as long as the process, and whose key is never written down.
 * Its certificates have the key identifiers that Python demands from 3.13 on, and that OkHttp's
 * builder leaves out. They are written in DER, as RFC 5280 lays them out.
 */
final class Authority {
  private static final int INTEGER = 0x02;
  private static final int BITS = 0x03;
  private static final int BYTES = 0x04;
  private static final int OBJECT_ID = 0x06;
  private static final int TIME = 0x17;
  private static final int SEQUENCE = 0x30;
  private static final byte[] TRUE = hex("0101ff");
  private static final byte[] VERSION_3 = hex("a003020102");
  private static final byte[] ECDSA_WITH_SHA256 = hex("300a06082a8648ce3d040302");
  private static final byte[] IS_AUTHORITY =
      extension("551d13", TRUE, der(BYTES, der(SEQUENCE, TRUE)));
  private static final byte[] SIGNS_CERTIFICATES =
      extension("551d0f", TRUE, der(BYTES, hex("03020106")));
  private static final byte[] IS_SERVER =
      extension("551d25", der(BYTES, hex("300a06082b06010505070301")));

  private final SecureRandom random = new SecureRandom();
  private final byte[] id = new BigInteger(127, random).setBit(126).toByteArray();
  private final byte[] name =
      new X500Principal("CN=iagent " + HexFormat.of().formatHex(id)).getEncoded();
  private final Map<String, SSLSocketFactory> byHost = new ConcurrentHashMap<>();
  private final KeyPair own;
  private final KeyPair ofServers;
  private final Certificate root;

  Authority() {
    try {
      var keys = KeyPairGenerator.getInstance("EC");
      keys.initialize(256);
      own = keys.generateKeyPair();
      ofServers = keys.generateKeyPair();
      root =
          sign(
              name,
              own,
              IS_AUTHORITY,
              SIGNS_CERTIFICATES,
              extension("551d0e", der(BYTES, der(BYTES, id))));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This Java cannot set up TLS.", e);
    }
  }

  /** A PEM file of its own certificate, and of others. */
  String bundleWith(Collection<Certificate> others) {
    return Stream.concat(Stream.of(root), others.stream())
        .map(Authority::pem)
        .collect(Collectors.joining());
  }

  /** Makes the sockets with which to answer in a host's name. */
  SSLSocketFactory socketsFor(String host) {
    return byHost.computeIfAbsent(host, this::newSockets);
  }

  private SSLSocketFactory newSockets(String host) {
    try {
      byte[] alias =
          host.matches("[\\d.]+|.*:.*")
              ? der(0x87, InetAddress.getByName(host).getAddress())
              : der(0x82, host.getBytes(US_ASCII));
      Certificate leaf =
          sign(
              new X500Principal("O=iagent").getEncoded(),
              ofServers,
              IS_SERVER,
              extension("551d11", der(BYTES, der(SEQUENCE, alias))),
              extension("551d23", der(BYTES, der(SEQUENCE, der(0x80, id)))));
      // Unlike PKCS12, it spends no time on deriving a key from the password.
      KeyStore store = KeyStore.getInstance("JKS");
      store.load(null, null);
      store.setKeyEntry(
          "server", ofServers.getPrivate(), new char[0], new Certificate[] {leaf, root});
      var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, new char[0]);
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(keys.getKeyManagers(), new TrustManager[0], random);
      return tls.getSocketFactory();
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("No certificate can be made for " + host + ".", e);
    }
  }

  private Certificate sign(byte[] subject, KeyPair holder, byte[]... extensions)
      throws GeneralSecurityException {
    byte[] content =
        der(
            SEQUENCE,
            VERSION_3,
            der(INTEGER, new BigInteger(64, random).setBit(64).toByteArray()),
            ECDSA_WITH_SHA256,
            name,
            der(SEQUENCE, daysFromNow(-1), daysFromNow(365)),
            subject,
            holder.getPublic().getEncoded(),
            der(0xa3, der(SEQUENCE, extensions)));
    var signature = Signature.getInstance("SHA256withECDSA");
    signature.initSign(own.getPrivate());
    signature.update(content);
    byte[] whole =
        der(SEQUENCE, content, ECDSA_WITH_SHA256, der(BITS, new byte[1], signature.sign()));
    return CertificateFactory.getInstance("X.509")
        .generateCertificate(new ByteArrayInputStream(whole));
  }

  private static byte[] daysFromNow(int days) {
    var form = DateTimeFormatter.ofPattern("yyMMddHHmmss'Z'", Locale.ROOT);
    return der(
        TIME, ZonedDateTime.now(ZoneOffset.UTC).plusDays(days).format(form).getBytes(US_ASCII));
  }

  private static byte[] extension(String objectId, byte[]... rest) {
    return der(SEQUENCE, der(OBJECT_ID, hex(objectId)), joined(rest));
  }

  /** A tag, a length of under 65,536, and the content. */
  private static byte[] der(int tag, byte[]... parts) {
    byte[] content = joined(parts);
    String length = content.length < 128 ? "%02x" : content.length < 256 ? "81%02x" : "82%04x";
    return joined(new byte[] {(byte) tag}, hex(length.formatted(content.length)), content);
  }

  private static byte[] joined(byte[]... parts) {
    var all = new ByteArrayOutputStream();
    Stream.of(parts).forEach(all::writeBytes);
    return all.toByteArray();
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits);
  }

  private static String pem(Certificate certificate) {
    try {
      String lines =
          Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(certificate.getEncoded());
      return "-----BEGIN CERTIFICATE-----\n" + lines + "\n-----END CERTIFICATE-----\n";
    } catch (CertificateEncodingException e) {
      return "";
    }
  }
}
