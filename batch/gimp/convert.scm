; SPDX-License-Identifier: GPL-3.0-or-later

; From one file to another, as convert.c asks. What differs between GIMP's versions is in gimp2.scm
; and gimp3.scm.

(define (gf-true? result) (= (car result) TRUE))
(define (gf-flag condition) (if condition TRUE FALSE))
(define (gf-group? layer) (gf-true? (gimp-item-is-group layer)))
(define (gf-precision image) (car (gimp-image-get-precision image)))

; Those of the current call, to be closed however the call ends.
(define gf-image #f)
(define gf-map-images '())

(define (gf-close-image)
  (if gf-image (gimp-image-delete gf-image))
  (for-each gimp-image-delete gf-map-images)
  (set! gf-image #f)
  (set! gf-map-images '()))

; Groups stand for their members.
(define (gf-plain-layers layers)
  (apply append (map (lambda (layer)
                       (if (gf-group? layer) (gf-plain-layers (gf-children layer)) (list layer)))
                     layers)))

; The facts that convert.c lists.
(define (gf-describe image)
  (let ((layers (gf-plain-layers (gf-layers image))))
    (gf-report 'opened
               (length layers)
               (apply * (gf-bytes-per-pixel (car layers)) (gf-size (car layers)))
               (gf-precision image)
               (car (gimp-drawable-has-alpha (car layers)))
               (gf-flag (gf-has-parasite? image "icc-profile")))))

; The mean, deviation and counts of the colours in each layer and mask, folded into one number.
(define (gf-fingerprint image)
  (let ((layers (gf-plain-layers (gf-layers image)))
        (sum (lambda (drawable channel)
               (apply + (gimp-drawable-histogram drawable channel 0 1)))))
    (apply + (length layers)
           (map (lambda (layer)
                  (let ((mask (car (gimp-layer-get-mask layer))))
                    (+ (sum layer HISTOGRAM-VALUE)
                       (if (gf-true? (gimp-drawable-is-rgb layer)) (sum layer HISTOGRAM-GREEN) 0)
                       (if (> mask 0) (sum mask HISTOGRAM-VALUE) 0))))
                layers))))

; Whole layers are filtered, and a saved selection is put back.
(define (gf-unselected image thunk)
  (if (gf-true? (gimp-selection-is-empty image))
      (thunk)
      (let ((channel (car (gimp-selection-save image))))
        (gimp-selection-none image)
        (thunk)
        (gimp-image-select-item image CHANNEL-OP-REPLACE channel)
        (gimp-image-remove-channel image channel))))

(define (gf-open path fingerprint?)
  (set! gf-image (gf-load path))
  (gimp-image-undo-disable gf-image)
  (gf-precision gf-image) ; until it is asked that, GIMP 2.10 answers as if for 8 bits
  (if (= (gf-base-type gf-image) INDEXED) (gimp-image-convert-rgb gf-image))
  (if fingerprint?
      (gf-unselected gf-image (lambda () (gf-report 'fingerprint (gf-fingerprint gf-image)))))
  (gf-describe gf-image)
  gf-image)

(define (gf-inspect path) (gf-open path #t))

; Locks guard against slips of the hand, and a batch writes a copy. They are put back afterwards.
(define (gf-unlocked get-lock set-lock item thunk)
  (if (gf-true? (get-lock item))
      (begin (set-lock item FALSE) (thunk) (set-lock item TRUE))
      (thunk)))

(define (gf-filter-layers image layers call)
  (for-each
   (lambda (layer)
     (gf-unlocked gimp-item-get-lock-content gimp-item-set-lock-content layer
       (lambda ()
         (if (gf-group? layer)
             (gf-filter-layers image (gf-children layer) call)
             (gf-unlocked gimp-layer-get-lock-alpha gimp-layer-set-lock-alpha layer
               (lambda ()
                 (gimp-image-clean-all image)
                 (let ((results (gf-call (eval (string->symbol (car call))) image layer (cdr call))))
                   (if (gf-true? (gimp-image-is-dirty image)) (gf-report 'changed))
                   (if (and (pair? results) (string? (car results)))
                       (gf-report 'results (car results))))))))))
   layers))

; A word in a list is "map=" and a file, which becomes the ID of that file's layer.
(define (gf-open-map word)
  (if (pair? word)
      (let ((image (gf-load (cadr word))))
        (set! gf-map-images (cons image gf-map-images))
        (string-append (car word) (number->string (car (gf-layers image)))))
      word))

; A call is a procedure's name and its (name . value) pairs. A value that is a list of words is joined.
(define (gf-apply image call)
  (if (not (gf-installed? (car call))) (gf-report 'not-installed))
  (if (and (= (gf-base-type image) GRAY) (not (gf-has-parasite? image "icc-profile"))
           (> (gf-precision image) 200) (> (remainder (gf-precision image) 100) 0)) ; not linear
      (gimp-image-attach-parasite image '("gpu-filters-measurement" 0 "1")))
  (gf-filter-layers image (gf-layers image)
                    (map (lambda (argument)
                           (if (and (pair? argument) (pair? (cdr argument)))
                               (cons (car argument) (gf-join (map gf-open-map (cdr argument))))
                               argument))
                         call)))

(define (gf-unlock layers)
  (for-each (lambda (layer)
              (gimp-item-set-lock-content layer FALSE)
              (if (gf-true? (gimp-item-get-lock-position layer))
                  (gimp-item-set-lock-position layer FALSE))
              (if (gf-group? layer) (gf-unlock (gf-children layer))))
            layers))

(define (gf-keep-only image kept)
  (for-each (lambda (layer) (if (not (memv layer kept)) (gimp-image-remove-layer image layer)))
            (gf-layers image)))

(define (gf-merge image)
  (let ((merged (car (gimp-image-merge-visible-layers image CLIP-TO-IMAGE))))
    (gf-keep-only image (list merged))
    (if (not (equal? (gf-size merged) (gf-image-size image)))
        (begin (gimp-layer-add-alpha merged) (gimp-layer-resize-to-image-size merged)))))

(define (gf-drop-mask layer)
  (if (> (car (gimp-layer-get-mask layer)) 0) (gimp-layer-remove-mask layer MASK-DISCARD)))

; Pages hold no masks. GIMP 3 would apply one that is turned off.
(define (gf-make-pages image)
  (for-each (lambda (layer)
              (if (gf-true? (gimp-layer-get-apply-mask layer))
                  (gf-mask-page image layer)
                  (gf-drop-mask layer)))
            (gf-layers image)))

(define (gf-make-stack image layers)
  (for-each (lambda (layer)
              (gimp-image-reorder-item image layer gf-no-parent 0)
              (gf-drop-mask layer)
              (gimp-layer-set-offsets layer 0 0))
            (reverse layers))
  (gf-keep-only image layers)
  (gimp-image-resize-to-layers image))

(define (gf-arrange image arrangement)
  (if (not (eq? arrangement 'as-is)) (gf-unlock (gf-layers image)))
  (case arrangement
    ((merged) (gf-merge image) (gf-make-pages image))
    ((pages) (gf-make-pages image))
    ((stack) (gf-make-stack image (gf-layers image)))
    ((members) (gf-make-stack image (gf-plain-layers (gf-layers image))))))

(define (gf-flatten-on-white image)
  (gimp-context-push)
  (gimp-context-set-background '(255 255 255))
  (gimp-image-flatten image)
  (gimp-context-pop))

(define (gf-convert input fingerprint? arrangement call output format alpha? quality lossless)
  (let ((image (gf-open input fingerprint?)))
    (gf-arrange image arrangement)
    (if (pair? call) (gf-unselected image (lambda () (gf-apply image call))))
    (if (and (not alpha?) (gf-true? (gimp-drawable-has-alpha (car (gf-layers image)))))
        (gf-flatten-on-white image))
    (if (eq? format 'gif)
        (begin (gf-make-8-bit image)
               (gimp-image-convert-indexed image CONVERT-DITHER-FS CONVERT-PALETTE-GENERATE
                                           255 FALSE FALSE "")))
    (gf-export image output format quality lossless)))
