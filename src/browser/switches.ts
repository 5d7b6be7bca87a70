import { LIMITS } from '../model/limits.js';

/** Chromium heeds only the last `--disable-features`, so Playwright's own are named again. A test holds the two lists together. */
const OFF_UNDER_PLAYWRIGHT = [
  'AimEnabled',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'SuppressFullscreenFromUnfocusedView',
  'TcpPortRandomizationWin',
  'ThirdPartyStoragePartitioning',
  'msEdgeUpdateLaunchServicesPreferredVersion',
  'msForceBrowserSignIn',
];
/** A new frame host and compositor for each document is a third of a load's cost. The others each start a process. */
const COSTLY = ['RenderDocument', 'SpareRendererForSitePerProcess', 'WebUIOmniboxAimPopup', 'WebUIOmniboxPopup'];

export const ALWAYS: readonly string[] = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  `--disable-features=${[...OFF_UNDER_PLAYWRIGHT, ...COSTLY]}`,
];

/** Kiosk mode spares drawing a toolbar that nobody sees. */
export const UNSEEN: readonly string[] = ['--disable-gpu', ...(process.platform === 'linux' ? ['--kiosk'] : [])];

export const WITHOUT_IMAGES_AND_FONTS: readonly string[] = [
  '--blink-settings=imagesEnabled=false,primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
  '--disable-remote-fonts',
];

/** No request interception sees a `preconnect` hint, so no name or address may resolve. */
export const WITHOUT_NETWORK: readonly string[] = ['--host-resolver-rules=MAP * ~NOTFOUND', '--no-proxy-server'];

/** Only a context's gateway is a proxy, as for plain requests, and WebRTC does not go around it. */
export const CONFINED: readonly string[] = [
  '--no-proxy-server',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  `--js-flags=--max-old-space-size=${LIMITS.scriptHeapMegabytes}`,
];
