"""The apps' settings: no first-run questions, no telemetry, and no way to the network."""

import json
import os
from pathlib import Path

CHROMIUM = """--no-first-run --no-default-browser-check --disable-background-networking
    --disable-component-update --disable-sync --disable-breakpad --disable-domain-reliability
    --metrics-recording-only --no-pings --disable-gpu --disable-dev-shm-usage --test-type
    --password-store=basic --disable-features=Translate,OptimizationHints,MediaRouter"""
MOZILLA = {
    "app.normandy.enabled": False,
    "app.update.enabled": False,
    "browser.aboutwelcome.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disablePrefetch": True,
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.type": 1,
    "network.trr.mode": 5,
    "security.sandbox.warn_unprivileged_namespaces": False,
    "termsofuse.bypassNotification": True,
    "toolkit.telemetry.enabled": False,
}
THUNDERBIRD = {
    "mail.account.account1.identities": "id1",
    "mail.account.account1.server": "server1",
    "mail.accountmanager.accounts": "account1",
    "mail.accountmanager.defaultaccount": "account1",
    "mail.accountmanager.localfoldersserver": "server1",
    "mail.identity.id1.useremail": "me@example.org",
    "mail.identity.id1.valid": True,
    "mail.inappnotifications.enabled": False,
    "mail.provider.suppress_dialog_on_startup": True,
    "mail.rights.version": 99,
    "mail.server.server1.hostname": "Local Folders",
    "mail.server.server1.name": "Local Folders",
    "mail.server.server1.type": "none",
    "mail.server.server1.userName": "nobody",
    "mail.shell.checkDefaultClient": False,
    "mailnews.start_page.enabled": False,
    "mailnews.start_page_override.mstone": "ignore",
}
LIBREOFFICE = [
    ("Office.Common/Misc", "ShowTipOfTheDay", "false"),
    ("Office.Common/Misc", "FirstRun", "false"),
    ("Setup/Product", "ooSetupLastVersion", "99.9"),
]


def write(name: str, text: str) -> None:
    path = Path.home() / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def write_entry(name: str, title: str, command: str) -> None:
    entry = f"[Desktop Entry]\nType=Application\nName={title}\nExec={command} %u\n"
    write(f".local/share/applications/{name}.desktop", entry)


def write_mozilla(name: str, title: str, port: int, own: dict[str, object]) -> None:
    prefs = MOZILLA | own | {"network.proxy.http_port": port, "network.proxy.ssl_port": port}
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in prefs.items())
    write(f".{name}-profile/user.js", "".join(lines))
    profile = Path.home() / f".{name}-profile"
    write_entry(name, title, f"env MOZ_CRASHREPORTER_DISABLE=1 {name} --profile {profile}")


def write_all(port: int) -> None:
    """`port` is that of a proxy on loopback which refuses everything."""
    root = ["--no-sandbox"] if os.geteuid() == 0 else []
    flags = [*CHROMIUM.split(), *root, f"--proxy-server=127.0.0.1:{port}"]
    write_entry("chromium", "Chromium", " ".join(["chromium", *flags]))
    write_mozilla("firefox-esr", "Firefox", port, {})
    write_mozilla("thunderbird", "Thunderbird", port, dict(THUNDERBIRD))

    items = "".join(
        f'<item oor:path="/org.openoffice.{path}"><prop oor:name="{name}">'
        f"<value>{value}</value></prop></item>"
        for path, name, value in LIBREOFFICE
    )
    write(
        ".config/libreoffice/4/user/registrymodifications.xcu",
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>',
    )
    write(".config/keepassxc/keepassxc.ini", "[GUI]\nCheckForUpdates=false\n")
    write(".config/GIMP/2.10/gimprc", "(check-updates no)\n")
    write(
        ".config/vlc/vlcrc", "[qt]\nqt-privacy-ask=0\n[core]\nmetadata-network-access=0\naout=dummy\n"
    )
