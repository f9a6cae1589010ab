package dev.iagent.tool.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.session.settings.DotEnv;
import dev.iagent.util.Secrets;
import dev.iagent.util.net.Network;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the files of other clients would start. Nothing is started here. */
class OtherClientsTest {
  private static final Map<String, String> VARIABLES =
      Map.of("HOME", "/home/a", "WORD", "hi", "MY_PIN", "made-up-pin-123", "PORT", "81");

  @TempDir Path folder;
  private final Secrets secrets = new Secrets();

  @BeforeEach
  void followLinks() throws IOException {
    folder = folder.toRealPath();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'mcpServers':{'s':{'command':'run','args':['${WORD}'],'env':{'A':'${NO:-1}'}}}}",
        "{'servers':{'s':{'type':'stdio','command':'run','args':['${env:WORD}'],'env':{'A':1,'B':null}}}}",
        "{'mcp':{'inputs':[{'id':'a','default':'1'}],'servers':{'s':{'command':'run','args':['${input:word}'],'env':{'A':'${input:a}'}}}}}",
        "{'mcpServers':{'s':{'command':'run hi','env':{'A':'1'},'autoApprove':[],'timeout':60}}}",
        "{'mcp':{'allowed':['s']},'mcpServers':{'s':{'command':'run','args':['$WORD'],'env':{'A':'1'},'trust':false}}}",
        "{'context_servers':{'s':{'command':{'path':'run','args':['hi'],'env':{'A':'1'}},'settings':{}}}}",
        "{'$schema':'x','mcp':{'s':{'type':'local','command':['run','{env:WORD}'],'environment':{'A':'1'},'enabled':true}}}"
      })
  void eachFormMeansTheSameProgram(String json) throws IOException {
    McpServers servers = servers("mcp.json", json);
    assertThat(servers.problems()).isEmpty();
    assertThat(servers.launches()).map(ServerLaunch::shown).containsExactly("A=1 run hi");
    assertThat(servers.launches().get(0).skipsApproval()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"url", "httpUrl", "serverUrl"})
  void anAddressAndItsHeadersAreFilledIn(String key) throws IOException {
    ServerLaunch launch =
        launch("'" + key + "':'http://127.0.0.1:${PORT}/mcp','headers':{'X':'Bearer $MY_PIN'}");
    assertThat(launch.shown()).isEqualTo("http://127.0.0.1:81/mcp");
    assertThat(launch.values()).contains("Bearer made-up-pin-123");
    assertThat(launch.variables()).containsExactlyInAnyOrder("PORT", "MY_PIN");
    assertThat(secrets.foundIn("made-up-pin-123")).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'disabled':true}}",
        "'enabled':false}}",
        "'isActive':false}}",
        "'enabled':'false'}}",
        "'args':[]}},'disabledMcpjsonServers':['s']",
        "'args':[]}},'mcp':{'excluded':['s']}",
        "'args':[]}},'mcp':{'allowed':['on']}",
        "'args':[]}},'tools':{'s*':false}"
      })
  void eachWayOfSwitchingOffStartsNothing(String end) throws IOException {
    String json = "{'mcpServers':{'on':{'command':'a'},'s':{'command':'b'," + end + "}";
    assertThat(servers("mcp.json", json).launches()).map(ServerLaunch::name).containsExactly("on");
  }

  @Test
  void theFaultsOfAnEntryThatIsOffAreNotReported() throws IOException {
    String json = "{'mcpServers':{'s':{'disabled':true,'env':{'a b':'c'}}}}";
    assertThat(servers("mcp.json", json).problems()).isEmpty();
  }

  @Test
  void claudeCodeSwitchesOffInItsSettings() throws IOException {
    write(".claude/settings.local.json", "{'disabledMcpjsonServers':['s']}");
    String json = "{'mcpServers':{'on':{'command':'a'},'s':{'command':'b'}}}";
    assertThat(servers(".mcp.json", json).launches()).map(ServerLaunch::name).containsExactly("on");
  }

  @ParameterizedTest
  @ValueSource(strings = {"'autoApprove':['a']", "'alwaysAllow':['a']", "'trust':true"})
  void eachWayOfSkippingApprovalShows(String field) throws IOException {
    assertThat(launch("'command':'run'," + field).skipsApproval()).isTrue();
  }

  @Test
  void theLaunchShowsTheFolderTheEnvFileAndTheScripts() throws IOException {
    write("inner/server.py", "");
    write("vars.env", "A=${WORD}\nB=file\n");
    String json =
        "{'servers':{'s':{'command':'python','args':['server.py'],'cwd':'inner',"
            + "'envFile':'${workspaceFolder}/vars.env','env':{'B':'own'}}}}";
    ServerLaunch launch = servers(".vscode/mcp.json", json).launches().get(0);
    assertThat(launch.shown()).isEqualTo("A=hi B=own python server.py (in " + folder + "/inner)");
    assertThat(launch.values()).contains("A=hi");
    assertThat(launch.variables()).containsExactly("WORD");
    assertThat(launch.files())
        .containsExactly(folder.resolve("vars.env"), folder.resolve("inner/server.py"));
  }

  @Test
  void whatAShellOrAPasswordHoldsStaysAsWritten() throws IOException {
    assertThat(launch("'command':'sh','args':['-c','a $WORD ${OWN} ${x}'],'env':{'OWN':'p$WORD'}"))
        .extracting(ServerLaunch::shown)
        .isEqualTo("OWN=p$WORD sh -c a $WORD ${OWN} ${x}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "'oauth':{'a':1}}} | 1 | does not use its \"oauth\"",
        "'timeout':'soon'}} | 1 | does not use its \"timeout\"",
        "'args':['${config:a}']}} | 1 | gets ${config:a} as written",
        "'args':['${UNSET}']}} | 1 | gets ${UNSET} as written",
        "'args':[]}},'permissions':{} | 1 | does not use \"permissions\"",
        "'args':[]}},'servers':{'s':{}} | 1 | does not use \"servers.s\"",
        "'env':{'A':'${input:api-key}'}}} | 0 | Set API_KEY in .env",
        "'env':{'A':'{file:key.txt}'}}} | 0 | does not fill in {file:",
        "'envFile':'absent.env'}} | 0 | absent.env",
        "'envFile':'mcp.json'}} | 0 | Line 1 of its \"envFile\"",
        "'cwd':'absent'}} | 0 | There is no folder",
        "'sandboxEnabled':true}} | 0 | cannot confine"
      })
  void whatIsNotHonouredIsReported(String end, int launches, String report) throws IOException {
    McpServers servers = servers("mcp.json", "{'mcpServers':{'s':{'command':'run'," + end + "}");
    assertThat(servers.problems()).singleElement().asString().contains(report);
    assertThat(servers.launches()).hasSize(launches);
  }

  @ParameterizedTest
  @CsvSource({"300, 300", "3600, 3600", "3000, 3", "600000, 600"})
  void aTimeoutIsInSecondsOrMilliseconds(int written, int seconds) throws IOException {
    Path file = write("mcp.json", "{'mcpServers':{'s':{'timeout':" + written + "}}}");
    assertThat(McpFile.read(file).entries().get(0).executeTimeout())
        .isEqualTo(Duration.ofSeconds(seconds));
  }

  @Test
  void toolsCanBeLeftOut() throws IOException {
    Path file =
        write(
            "mcp.json",
            "{'tools':{'s_c':false},'mcp':{'s':{'includeTools':['a','b','c'],'excludeTools':['b']}}}");
    assertThat(Stream.of("a", "b", "c", "d").filter(McpFile.read(file).entries().get(0).offered()))
        .containsExactly("a");
  }

  private ServerLaunch launch(String fields) throws IOException {
    return servers("mcp.json", "{'mcpServers':{'s':{" + fields + "}}}").launches().get(0);
  }

  private McpServers servers(String name, String json) throws IOException {
    Path file = write(name, json);
    return new McpServers(
        file,
        new ServerEnvironment(
            VARIABLES,
            variable -> Optional.ofNullable(VARIABLES.get(variable)),
            DotEnv::variables,
            secrets,
            new Network(any -> Optional.empty(), Path::of),
            folder,
            file,
            new Relocation(folder, Path.of("/copy"))));
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text.replace('\'', '"'));
  }
}
