import { build, defineConfig, type Plugin } from "vite";

const outDir = "../closeup/_pages";
// Web Push on iPhones starts with 16.4, so nothing older can be an answerer's phone.
const target = ["safari16.4", "chrome111", "firefox115"];

/** Builds the service worker last, as one classic script that knows the names of the files to keep offline. */
function serviceWorker(): Plugin {
  return {
    name: "service-worker",
    async writeBundle(_, bundle) {
      const assets = Object.keys(bundle).filter((name) => name.startsWith("assets/"));
      await build({
        configFile: false,
        publicDir: false,
        define: { ASSETS: JSON.stringify(assets.map((name) => `/${name}`)) },
        build: {
          outDir,
          target,
          emptyOutDir: false,
          lib: { entry: "src/worker/main.ts", name: "worker", formats: ["iife"], fileName: () => "sw.js" },
        },
      });
    },
  };
}

export default defineConfig({
  plugins: [serviceWorker()],
  build: {
    outDir,
    target,
    emptyOutDir: true,
    assetsInlineLimit: 0,
    license: { fileName: "licenses.md" },
    rolldownOptions: { input: ["index.html", "app.html", "console.html"] },
  },
});
