const PERMISSIONS = ["activeTab", "alarms", "contextMenus", "identity", "scripting", "storage"];

const shared = {
  manifest_version: 3,
  name: "A2A Agents",
  version: "0.1.0",
  description: "Send a selection or a page to an A2A agent, and read its answer in a side panel.",
  icons: { 128: "icon.png" },
  action: { default_title: "Open A2A Agents" },
  // Each agent's host is asked for when the agent is saved.
  optional_host_permissions: ["https://*/*", "http://*/*"],
  content_security_policy: { extension_pages: "script-src 'self' 'wasm-unsafe-eval'; object-src 'none'" },
};

export const manifests = {
  chrome: {
    ...shared,
    minimum_chrome_version: "140",
    permissions: [...PERMISSIONS, "sidePanel"],
    background: { service_worker: "background.js", type: "module" },
    side_panel: { default_path: "panel.html" },
  },
  firefox: {
    ...shared,
    permissions: PERMISSIONS,
    background: { scripts: ["background.js"], type: "module" },
    sidebar_action: { default_panel: "panel.html", default_icon: "icon.png" },
    browser_specific_settings: {
      gecko: {
        id: "@a2a-edge",
        strict_min_version: "142.0",
        data_collection_permissions: { required: ["authenticationInfo", "browsingActivity", "websiteContent"] },
      },
    },
  },
};
