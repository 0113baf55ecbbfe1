//! The worker, the JavaScript API and the custom element.
