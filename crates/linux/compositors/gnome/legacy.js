// The entry point for GNOME Shell 44 and earlier, which loads no module by itself.

/* exported init */
function init(extension) {
  const shell = {
    Main: imports.ui.main,
    getInputSourceManager: imports.ui.status.keyboard.getInputSourceManager,
    version: imports.misc.config.PACKAGE_VERSION,
  };
  let service;
  return {
    enable() {
      service = import(extension.dir.get_child("service.js").get_uri())
        .then(({ Service }) => new Service(extension.dir, shell))
        .catch(logError);
    },
    // It also runs on the lock screen, to tell the host that the screen is locked.
    disable() {
      service.then((it) => it?.end());
    },
  };
}
