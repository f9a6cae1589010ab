package dev.iagent.workspace.documents;

import dev.iagent.util.Io;
import dev.iagent.util.Text;
import dev.iagent.util.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.output.ByteArrayOutputStream;
import org.apache.commons.io.output.ThresholdingOutputStream;
import org.apache.fontbox.FontBoxFont;
import org.apache.fontbox.ttf.TTFParser;
import org.apache.fontbox.ttf.TrueTypeFont;
import org.apache.pdfbox.cos.COSArray;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.cos.COSObjectKey;
import org.apache.pdfbox.cos.COSStream;
import org.apache.pdfbox.filter.FilterFactory;
import org.apache.pdfbox.io.RandomAccessReadBuffer;
import org.apache.pdfbox.io.RandomAccessStreamCache.StreamCacheCreateFunction;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.font.CIDFontMapping;
import org.apache.pdfbox.pdmodel.font.FontMapper;
import org.apache.pdfbox.pdmodel.font.FontMappers;
import org.apache.pdfbox.pdmodel.font.FontMapping;
import org.apache.pdfbox.pdmodel.font.PDCIDSystemInfo;
import org.apache.pdfbox.pdmodel.font.PDFontDescriptor;
import org.apache.tika.exception.EncryptedDocumentException;
import org.apache.tika.io.TikaInputStream;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.parser.ParseContext;
import org.apache.tika.parser.pdf.PDFParser;

/** Tika's parser, set to mark pictures, and kept from filling the memory. */
final class PdfParser extends PDFParser {
  private static final int MAX_UNPACKED = 50_000_000;
  private static final String FONT = "/org/apache/pdfbox/resources/ttf/LiberationSans-Regular.ttf";

  static {
    var font = new RandomAccessReadBuffer(TextFiles.resource(FontMapper.class, FONT));
    FontMappers.set(new StandIn(Io.get(Text.of("read a font"), () -> new TTFParser().parse(font))));
  }

  private final String name;

  PdfParser(String name) {
    this.name = name;
    getPDFParserConfig().setExtractInlineImageMetadataOnly(true);
    getPDFParserConfig().setExtractUniqueInlineImagesOnly(false);
  }

  @Override
  protected PDDocument getPDDocument(
      TikaInputStream in,
      String password,
      StreamCacheCreateFunction cache,
      Metadata facts,
      ParseContext context)
      throws IOException, EncryptedDocumentException {
    PDDocument pdf = super.getPDDocument(in, password, cache, facts, context);
    in.addCloseableResource(pdf);
    for (COSObjectKey key : List.copyOf(pdf.getDocument().getXrefTable().keySet())) {
      if (pdf.getDocument().getObjectFromPool(key).getObject() instanceof COSStream stream
          && !COSName.IMAGE.equals(stream.getCOSName(COSName.SUBTYPE))) {
        requireUnpackable(stream);
      }
    }
    return pdf;
  }

  /** Unpacks a stream on trial, since PDFBox would do so with no limit. */
  private void requireUnpackable(COSStream stream) {
    COSBase named = stream.getFilters();
    List<? extends COSBase> filters =
        named instanceof COSArray many ? many.toList() : Stream.ofNullable(named).toList();
    try (InputStream raw = stream.createRawInputStream()) {
      InputStream packed = raw;
      for (int i = 0; i < filters.size() && filters.get(i) instanceof COSName filter; i++) {
        var unpacked = new ByteArrayOutputStream();
        var limited =
            new ThresholdingOutputStream(
                MAX_UNPACKED,
                full -> {
                  throw new TooLargeException(name);
                },
                out -> unpacked);
        FilterFactory.INSTANCE.getFilter(filter).decode(packed, limited, stream, i);
        packed = unpacked.toInputStream();
      }
    } catch (IOException e) {
      // The text may not need this stream.
    }
  }

  /** Else PDFBox reads every font on the machine, and leaves a cache in the user's home. */
  private record StandIn(TrueTypeFont font) implements FontMapper {
    @Override
    public FontMapping<TrueTypeFont> getTrueTypeFont(String name, PDFontDescriptor descriptor) {
      return new FontMapping<>(font, true);
    }

    @Override
    public FontMapping<FontBoxFont> getFontBoxFont(String name, PDFontDescriptor descriptor) {
      return new FontMapping<>(font, true);
    }

    @Override
    public CIDFontMapping getCIDFont(String name, PDFontDescriptor about, PDCIDSystemInfo info) {
      return new CIDFontMapping(null, font, true);
    }
  }
}
