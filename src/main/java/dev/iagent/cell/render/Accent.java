package dev.iagent.cell.render;

import dev.iagent.cell.render.Html.Tag;

/** The only colours. Each is legible on a light and on a dark theme. */
enum Accent {
  BLUE(0x3b78d8),
  VIOLET(0x9262d6),
  GREEN(0x268a4e),
  RED(0xd6453d),
  AMBER(0xa8700f),
  TEAL(0x178691),
  GREY(0x808080);

  private final int rgb;

  Accent(int rgb) {
    this.rgb = rgb;
  }

  String solid() {
    return "#" + Integer.toHexString(rgb);
  }

  /** Translucent, so that it takes on the theme's background. */
  String tint(double alpha) {
    return "rgba(" + (rgb >> 16) + "," + (rgb >> 8 & 255) + "," + (rgb & 255) + "," + alpha + ")";
  }

  Tag text() {
    return Html.tag("span").style("color:" + solid());
  }

  Tag bold() {
    return Html.tag("b").style("color:" + solid());
  }
}
