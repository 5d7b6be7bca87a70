import { LIMITS } from '../model/limits.js';

/** Chromium heeds only the last `--disable-features`, so Playwright's list is repeated here. A test compares the two. */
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
/** `RenderDocument` makes a new frame host and compositor for each document. The others each start a process. */
const COSTLY = ['RenderDocument', 'SpareRendererForSitePerProcess', 'WebUIOmniboxAimPopup', 'WebUIOmniboxPopup'];

export const ALWAYS: readonly string[] = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  `--disable-features=${[...OFF_UNDER_PLAYWRIGHT, ...COSTLY]}`,
];

/** Kiosk mode spares drawing a toolbar that nobody sees. */
export const HEADLESS: readonly string[] = ['--disable-gpu', ...(process.platform === 'linux' ? ['--kiosk'] : [])];

export const WITHOUT_IMAGES_AND_FONTS: readonly string[] = [
  '--blink-settings=imagesEnabled=false,primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
  '--disable-remote-fonts',
];

/** Request interception does not see a `preconnect` hint, so no name or address may resolve. */
export const WITHOUT_NETWORK: readonly string[] = ['--host-resolver-rules=MAP * ~NOTFOUND', '--no-proxy-server'];

/** Ignores the system's proxy, as plain requests do, keeps WebRTC from bypassing the gateway, and limits the heap. */
export const CONFINED: readonly string[] = [
  '--no-proxy-server',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  `--js-flags=--max-old-space-size=${LIMITS.scriptHeapMegabytes}`,
];
