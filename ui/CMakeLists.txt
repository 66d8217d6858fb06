# The preview knows nothing of GTK or GIMP, so it is tested without a display.
pkg_check_modules(PREVIEW REQUIRED IMPORTED_TARGET gobject-2.0 pangocairo)
add_library(gf-preview STATIC
  filters/reconstruct/render.c
  filters/reconstruct/row-cache.c
  filters/reconstruct/slice-cache.c
  filters/tomography/plot.c
  filters/tomography/previewers.c
  filters/tomography/render-inverse.c
  filters/tomography/render-radon.c
  preview/frame.c
  preview/paint.c
  preview/pixels.c
  preview/preview.c
  preview/render.c
  preview/render-in-place.c
  preview/scene.c
  preview/viewport.c)
target_link_libraries(gf-preview PUBLIC gf-babl-curve PkgConfig::PREVIEW)

add_library(gf-ui STATIC
  editor.c
  filters/background-blur-panel.c
  filters/deblur-panel.c
  filters/denoise-panel.c
  filters/frequency-separation-panel.c
  filters/gaussian-panel.c
  filters/dialogs.c
  filters/straighten-panel.c
  filters/tone-map-panel.c
  filters/reconstruct/panel.c
  filters/reconstruct/panes.c
  filters/reconstruct/projection-view.c
  filters/tomography/inverse-panel.c
  filters/tomography/radon-panel.c
  filters/tomography/sinogram-view.c
  gimp${GF_GIMP_MAJOR}/toolkit.c
  many-files/dialog.c
  many-files/file-form.c
  many-files/file-picker.c
  many-files/last-request.c
  many-files/run-window.c
  many-files/step-editor.c
  many-files/step-list.c
  own-files.c
  progress-window.c
  widgets/before-button.c
  widgets/canvas.c
  widgets/file-entry.c
  widgets/form.c
  widgets/monitor.c
  widgets/panel.c
  widgets/presets.c
  widgets/status-line.c
  widgets/zoom-bar.c)
target_link_libraries(gf-ui PUBLIC gf-batch gf-preview PkgConfig::GIMPUI)
